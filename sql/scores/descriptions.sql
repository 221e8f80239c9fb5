-- One row per account that describes itself, with the wording.
select
    node,
    wording_of(account_description) as wording
from nodes
where account_description is not null
