-- One row per account, with the first campaign in `campaign_order` that holds it, even if only in a users file.
select
    platform,
    account_id,
    arg_min(campaign, list_position(getvariable('campaign_order'), campaign)) as campaign,
    count(distinct campaign) as campaigns,
    max(follower_count) as follower_count,
    min(account_created_at) as account_created_at
from (
    select campaign, platform, account_id, follower_count from account_activity_held
    union all by name
    select campaign, platform, account_id, follower_count, account_created_at from profiles
)
group by platform, account_id
