-- One row per repost that came within moments of its original, with the author.
select post, hash(platform, reposted_author) as item
from numbered_posts
where
    reposted_author is not null
    and date_diff('second', snowflake_time(reposted_id), posted_at) between 0 and getvariable('fast_repost_seconds')
