-- One row per trace, account, post and item, in the order of each account's posts.
select distinct
    trace,
    coalesce(acts.node, numbered_posts.node) as node,
    coalesce(post, -1) as post,
    item,
    (epoch_ms(published_at) // 1000)::double as published_second
from acts
left join numbered_posts using (post)
order by trace, node, post, item
