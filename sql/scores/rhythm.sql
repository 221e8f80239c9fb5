-- One row per account: when and how it posts, beyond the accounts paper's features.
with gaps as (
    select
        platform,
        account_id,
        kind,
        posted_at,
        date_diff('second', lag(posted_at) over (partition by platform, account_id order by posted_at), posted_at)
            as gap
    from posts
    where account_id is not null
)

select
    platform,
    account_id,
    avg((isodow(posted_at) > 5)::integer) as weekend_share,
    avg((kind = 'comment')::integer) as comment_share,
    avg((gap < 300)::integer) as share_within_5_minutes_of_the_last_post,
    median(gap) filter (gap < 6 * 3600) as usual_seconds_between_posts_of_a_sitting,
    count(*) / count(distinct posted_at::date) as posts_per_active_day
from gaps
group by all
