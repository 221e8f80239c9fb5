-- One row per record, with every value as text, whatever type its file gave it.
select
    line,
    columns(* exclude (line))::varchar
from typed_records
