-- One row per cluster and thing that several of its accounts pushed, and few others did: the leading 25 of each kind.
with candidates as materialized (
    select
        cluster,
        kind,
        item,
        count(distinct node) as accounts,
        count(distinct post_key) as posts,
        min(post_key) as post_key
    from uses
    where cluster is not null and item is not null
    group by cluster, kind, item
    having accounts > 1
    -- Counting the rest of the collection's uses is the slow step.
    qualify row_number() over (partition by cluster, kind order by accounts desc, posts desc, item asc) <= 2000
),

everybody as (
    select kind, item, count(distinct node) as all_accounts from uses
    semi join candidates using (kind, item)
    group by kind, item
),

sizes as (
    select
        cluster,
        count(*) as members,
        sum(count(*)) over () - count(*) as others
    from people
    where posts > 0
    group by cluster
),

weighed as (
    select
        candidates.*,
        post_id,
        text,
        all_accounts - accounts as other_accounts,
        (accounts / members) / ((other_accounts + 1) / (others + 1)) as times_as_common,
        accounts * ln(1 + times_as_common) * ln(1 + posts / accounts) as weight
    from candidates
    inner join everybody using (kind, item)
    inner join sizes using (cluster)
    inner join member_posts using (cluster, post_key)
    -- At least three times as common inside as outside.
    where others < getvariable('min_others') or accounts / members >= 3 * other_accounts / others
),

-- The phrases of one template have the same example, and one stands for them all.
distinct_things as (
    select * from weighed
    qualify
        row_number() over (partition by cluster, kind, post_key order by weight desc, length(item) desc, item asc) = 1
        or kind != 'phrase'
)

select
    cluster,
    kind,
    row_number() over (partition by cluster, kind order by weight desc, posts desc, item asc) as rank,
    if(kind in ('text', 'repost'), text, item) as item,
    accounts,
    posts,
    other_accounts,
    post_id,
    text
from distinct_things
qualify rank <= 25
order by cluster, kind, rank
