-- One row per cluster and day (UTC) on which it posted, or on which one of its accounts was made.
select
    cluster,
    day,
    count(*) filter (what = 'post') as posts,
    count(*) filter (what = 'act') as joint_acts,
    count(*) filter (what = 'creation') as accounts_created
from (
    select cluster, posted_at::date as day, 'post' as what from member_posts
    union all
    select cluster, started_at::date as day, 'act' as what from cluster_acts
    union all
    select cluster, created_on as day, 'creation' as what from people
)
where cluster is not null and day is not null
group by all
order by cluster, day
