-- Adds the rows of one of sql/traces/ to `acts`. No two traces have an item in common.
insert into acts by name
select
    * replace (hash($number::integer, item) as item),
    $number as trace
from trace_rows
