-- One row per account: the counts that say how it was collected.
with sharing as (
    select
        platform,
        account_id,
        count(*) as url_shares,
        count(*) filter (is_shortened) as unexpanded
    from url_shares
    group by all
),

posting as (
    select
        platform,
        account_id,
        count(*) as posts,
        count(*) filter (is_repost) as reposts,
        count(*) filter (time_precision != 'second') as coarse_times,
        count(*) filter (time_precision = 'day') as dates_only,
        count(*) filter (contains(text, '@')) as mentioning,
        count(*) filter (contains(text, '=') and regexp_matches(text, '@[\w+/]{30,}=')) as hashed_mentions,
        count(text) as with_text,
        count(client) as with_client,
        count(language) as with_language,
        count(follower_count) as with_profile,
        count(*) filter (reply_to_post_id is not null or reply_to_account_id is not null) as replies
    from posts
    where account_id is not null
    group by all
)

select
    memberships.campaign,
    posting.* replace (if(memberships.follower_count is null, with_profile, posts) as with_profile),
    coalesce(url_shares, 0) as url_shares,
    coalesce(unexpanded, 0) as unexpanded
from posting
inner join memberships using (platform, account_id)
left join sharing using (platform, account_id)
