-- The first rows of the attached parts.
select * from parts
limit 5
