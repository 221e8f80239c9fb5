-- One row per joint act: two or more of a cluster's accounts share one thing, each within an hour of the last.
with steps as (
    select
        *,
        second - lag(second) over (partition by cluster, object_key order by second, node) as gap
    from member_shares
    -- A date alone does not say who acted together.
    where second % 86400 != 0
),

runs as (
    select
        *,
        count(*) filter (gap > 3600) over (partition by cluster, object_key order by second, node) as run
    from steps
),

acts as (
    select
        cluster,
        kind,
        object_key,
        make_timestamp(min(second) * 1000000) as started_at,
        max(second) - min(second) as seconds,
        count(*) as accounts,
        arg_min(post_key, (second, node)) as post_key
    from runs
    group by cluster, kind, object_key, run
    having accounts > 1
),

-- The same posts may have a repost, its link and its hashtags in common.
distinct_acts as (
    select * from acts
    qualify
        row_number() over (
            partition by cluster, post_key
            order by accounts desc, list_position(['repost', 'text', 'reply', 'link'], kind) asc, object_key asc
        ) = 1
)

select
    cluster,
    started_at,
    seconds,
    kind,
    accounts,
    member_posts.post_id,
    text,
    url
from distinct_acts
inner join member_posts using (cluster, post_key)
left join url_shares on distinct_acts.post_key = url_shares.post_key and object_key = link_item(url)
order by cluster, started_at, distinct_acts.post_key
