-- One row per comment, as in Pushshift's dumps.
select
    lower(to_base(post_id::bigint, 36)) as id,
    account_id as author,
    epoch(posted_at)::bigint as created_utc,
    subreddit,
    concat(sentence, ' [source](' || link || ')') as body,
    't3_' || lower(to_base(other_post_id::bigint, 36)) as parent_id,
    like_count as score
from simulated_posts
where is_reply
