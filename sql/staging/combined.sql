-- Every row of the attached parts.
select * from parts
