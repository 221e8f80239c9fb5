-- One row per share, with its account as a number.
select
    node,
    kind,
    object_key,
    sharers,
    second
from shared_objects
inner join nodes using (platform, account_id)
