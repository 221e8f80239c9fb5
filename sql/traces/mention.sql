-- One row per written post and account that it names.
select post, hash(platform, lower(unnest(mentions))) as item
from numbered_posts
where not is_repost
