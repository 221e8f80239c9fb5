-- One row per campaign, with the platforms of the accounts that count for it.
select
    campaign,
    list(distinct platform order by platform) as platforms
from memberships
group by all
order by campaign
