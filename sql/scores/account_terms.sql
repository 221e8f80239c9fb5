-- One row per account and term, both by number.
select node, term, uses
from term_uses
inner join term_names using (kind, text)
order by node, term
