-- One row per campaign, month and account.
with posting as (
    select
        campaign,
        month,
        platform,
        account_id,
        count(*) as posts,
        count(*) filter (is_repost) as reposts,
        min(posted_at) as first_posted_at,
        max(posted_at) as last_posted_at,
        max(follower_count) as follower_count
    from posts
    where account_id is not null
    group by all
),

sharing as (
    select
        campaign,
        month,
        platform,
        account_id,
        count(*) as url_shares
    from url_shares
    group by all
)

select
    campaign,
    month,
    platform,
    account_id,
    posts,
    reposts,
    coalesce(sharing.url_shares, 0) as url_shares,
    first_posted_at,
    last_posted_at,
    follower_count
from posting
left join sharing using (campaign, month, platform, account_id)
