-- One row per cluster, weekday (1 is Monday) and hour, in UTC. Posts that have only a date are left out.
with counted as materialized (
    select
        cluster,
        isodow(posted_at) as weekday,
        hour(posted_at) as hour,
        count(*) as posts
    from posts
    inner join people using (platform, account_id)
    where time_precision != 'day'
    group by all
),

grid as (
    select cluster, weekday, hour
    from (select distinct cluster from members)
    cross join range(1, 8) as weekdays (weekday)
    cross join range(24) as hours (hour)
),

unclustered as (
    select weekday, hour, posts as unclustered_posts from counted
    where cluster is null
)

select
    cluster,
    weekday,
    hour,
    coalesce(posts, 0) as posts,
    coalesce(unclustered_posts, 0) as unclustered_posts
from grid
left join counted using (cluster, weekday, hour)
left join unclustered using (weekday, hour)
order by cluster, weekday, hour
