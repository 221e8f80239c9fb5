-- One row: a digest of the attached parts that does not depend on the order of their rows.
select sum(hash(parts))::varchar as content from parts
