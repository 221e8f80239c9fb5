-- One row per submission, as in Pushshift's dumps.
select
    lower(to_base(post_id::bigint, 36)) as id,
    account_id as author,
    epoch(posted_at)::bigint as created_utc,
    subreddit,
    sentence as title,
    '' as selftext,
    link is null as is_self,
    coalesce(link, 'https://www.reddit.com/r/' || subreddit || '/comments/' || id || '/') as url,
    like_count as score
from simulated_posts
where not is_reply
