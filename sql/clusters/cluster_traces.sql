-- One row per cluster and trace. A match is one item that one pair of its accounts has in common.
-- The expected number is what accounts in no cluster would reach, if they had as many items each.
with items as (
    select distinct node, getvariable('trace_names')[traces.trace] as trace, item from traces
    -- The detector also takes these two by longer stretches than a day.
    where getvariable('trace_names')[traces.trace] not in ('creation', 'activity')
    union all
    select node, 'creation' as trace, hash(created_on) as item from people
    where created_on is not null
    union all
    select distinct node, 'activity' as trace, hash(second // 86400) as item from traced_posts
),

held as materialized (
    -- Cluster 0 stands for the accounts that have none.
    select coalesce(cluster, 0) as cluster, node, trace, item from items
    inner join people using (node)
),

holder_counts as (
    select cluster, trace, item, count(*) as holders from held
    group by all
),

by_account as (
    select
        cluster,
        trace,
        node,
        count(*) as own_items,
        sum(holders - 1) as own_matches
    from held
    inner join holder_counts using (cluster, trace, item)
    group by all
),

totals as materialized (
    select
        cluster,
        trace,
        count(*) as holders,
        count(*) filter (own_matches > 0) as accounts,
        sum(own_matches) // 2 as matches,
        -- Each item of one account could have matched each item of another.
        (sum(own_items) * sum(own_items) - sum(own_items * own_items)) / 2 as chances
    from by_account
    group by all
)

select
    own.cluster,
    own.trace,
    own.accounts,
    own.matches::bigint as matches,
    -- With one more, so that chance is never said to give nothing.
    own.chances * (others.matches + 1) / others.chances as expected_matches
from totals as own
left join totals as others
    on own.trace = others.trace and others.cluster = 0 and others.holders >= getvariable('min_others')
where own.cluster > 0 and own.matches > 0
order by own.cluster, own.trace
