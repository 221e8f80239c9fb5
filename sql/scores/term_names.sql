-- One row per term, in the order of its number.
select
    (row_number() over (order by kind, text) - 1)::integer as term,
    kind,
    text,
    min(month) as month
from term_uses
group by kind, text
order by term
