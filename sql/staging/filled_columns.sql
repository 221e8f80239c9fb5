-- One row per column of ours for which the chunk has a value that can be used.
with typed as (
    select
        bool_or(columns(lambda name: name not in ('urls', 'is_repost'))::varchar not in ('', '[]')),
        exists(select 1 from canonical_links) as urls
    from posts
),

-- These are used up on the way to `posts`, or a users file has them.
written as (
    select
        bool_or(repost_flag is not null) as is_repost,
        bool_or(control_flag is not null) as is_control,
        bool_or(tidy(time_of_day) is not null and stated_precision(local_text) != 'day') as time_of_day,
        bool_or(zone_column is not null and stated_time is not null) as utc_offset,
        bool_or(columns('^account_|^follow') is not null and outcome = 'profile')
    from judged_rows
)

select name from (unpivot (
    from typed
    union all by name
    from written
) on columns(*
))
where value
