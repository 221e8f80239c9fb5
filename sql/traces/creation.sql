-- One row per account whose age is known, for the day and for the week in which it was made.
select node, hash(unit, created_second // unit) as item
from nodes
cross join (values (86400), (604800)) as units (unit)
where created_second is not null
