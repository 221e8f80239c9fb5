-- One row per simulated account: what it really is.
select
    campaign,
    platform,
    account_id,
    format,
    kind,
    kind = 'operator' as is_io,
    is_camouflaged
from people
order by account
