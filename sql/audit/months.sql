-- One row per campaign, platform and month.
select
    memberships.campaign,
    platform,
    month,
    sum(posts)::bigint as posts
from account_activity_held
inner join memberships using (platform, account_id)
group by all
