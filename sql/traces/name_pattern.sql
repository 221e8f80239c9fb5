-- One row per account whose name has a serial number, with what remains without it.
-- Names that stand in for an id, as an archive's hashes do, say nothing.
select node, hash(regexp_replace(lower(account_name), '\d+', '0', 'g')) as item
from nodes
where account_name != account_id and regexp_matches(account_name, '\pL{3}.*\d|\d.*\pL{3}')
