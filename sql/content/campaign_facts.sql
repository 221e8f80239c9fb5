-- One row: a digest of the accounts that several campaigns hold, and the platforms of each campaign.
select
    (
        select sum(hash(platform, account_id, campaign))::varchar from memberships
        where campaigns > 1
    ) as shared_accounts,
    map(list(campaign order by campaign), list(platforms order by campaign)) as platforms
from (
    select
        campaign,
        list(distinct platform order by platform) as platforms
    from memberships
    group by all
)
