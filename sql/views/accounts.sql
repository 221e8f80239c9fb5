-- One row per account, from posts and users files, with its latest known profile.
with sightings as (
    select * from profiles
    union all by name
    select
        campaign,
        platform,
        account_id,
        account_name,
        account_description,
        account_language,
        account_created_at,
        follower_count,
        following_count,
        posted_at
    from posts_cells
    where account_id is not null
),

-- A users file was made at the takedown, after every post.
dated as (
    select
        *,
        (coalesce(posted_at, 'infinity'), campaign, follower_count) as recency
    from sightings
)

select
    platform,
    account_id,
    getvariable('precedence')[min(list_position(getvariable('precedence'), campaign))] as campaign,
    getvariable('roles')[min(list_position(getvariable('precedence'), campaign))] as role,
    list(distinct campaign order by campaign) as campaigns,
    arg_max(account_name, recency) as account_name,
    arg_max(account_description, recency) as account_description,
    arg_max(account_language, recency) as account_language,
    arg_max(account_created_at, recency) as account_created_at,
    arg_max(follower_count, recency) as follower_count,
    arg_max(following_count, recency) as following_count
from dated
group by platform, account_id
