-- One row per post that several campaigns hold, with the campaign and account that it counts for.
with repeated as (
    select
        post_key,
        posted_at
    from posts_cells
    where len(getvariable('precedence')) > 1
    group by all
    having count(*) > 1
)

select distinct on (post_key, posted_at)
    post_key,
    posted_at,
    month,
    campaign,
    account_id,
    time_precision
from posts_cells
semi join repeated using (post_key, posted_at)
order by list_position(getvariable('precedence'), campaign)
