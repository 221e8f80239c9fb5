-- One row per account that several campaigns hold, with the one that it counts for.
select
    platform,
    account_id,
    campaign
from memberships
where campaigns > 1
