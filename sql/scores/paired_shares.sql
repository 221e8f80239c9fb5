-- One row per account's first share of an item that several accounts shared.
with shares as (
    select
        trace,
        node,
        item,
        min(post) as post
    from traces
    where $kind_names[trace] is not null
    group by trace, node, item
    qualify count(*) over (partition by item) > 1
)

select
    $campaign as campaign,
    platform,
    account_id,
    post_key,
    make_timestamp(second * 1000000) as posted_at,
    $kind_names[trace] as kind,
    item as object_key,
    second
from shares
inner join traced_posts using (node, post)
inner join nodes using (node)
order by account_id, post, trace, item
