-- One row per account of the attached cells, with or without posts.
-- Ids often run in the order of creation. A hash orders the nodes, so that a tie among them favours no date.
with post_counts as (
    select platform, account_id, count(*) as posts from posts
    where account_id is not null
    group by all
)

select
    (row_number() over (order by hash(platform, account_id), platform, account_id) - 1)::integer as node,
    platform,
    account_id,
    account_name,
    account_description,
    epoch_ms(account_created_at) // 1000 as created_second,
    follower_count,
    coalesce(posts, 0) as posts
from accounts
left join post_counts using (platform, account_id)
order by node
