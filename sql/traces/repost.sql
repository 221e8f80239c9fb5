-- One row per repost. Where the original's id is missing or rounded, its text stands for it.
select
    post,
    hash(platform, coalesce(reposted_id, nullif(trim(without_links(text)), ''))) as item,
    snowflake_time(reposted_id) as published_at
from numbered_posts
where is_repost and coalesce(reposted_id, nullif(trim(without_links(text)), '')) is not null
