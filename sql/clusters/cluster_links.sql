-- One row per member and each of the three others that most often shared something just before or after it.
with neighbours as (
    select
        node,
        unnest([lag(node) over in_turn, lead(node) over in_turn]) as other,
        unnest([second - lag(second) over in_turn, lead(second) over in_turn - second]) as gap
    from member_shares
    window in_turn as (partition by cluster, object_key order by second, node)
),

closest as (
    select node, other from neighbours
    where other is not null
    group by node, other
    qualify row_number() over (partition by node order by count(*) desc, min(gap) asc, other asc) <= 3
),

counted as (
    select
        closest.node,
        other,
        -- A post with a link and a text in common counts once.
        count(distinct mine.post_key) as things_in_common
    from closest
    inner join member_shares as mine using (node)
    inner join member_shares as theirs on other = theirs.node and mine.object_key = theirs.object_key
    group by all
)

select
    own.cluster,
    own.platform,
    own.account_id,
    partner.platform as other_platform,
    partner.account_id as other_account_id,
    things_in_common
from counted
inner join people as own using (node)
inner join people as partner on other = partner.node
order by own.cluster asc, things_in_common desc, own.node asc, other asc
