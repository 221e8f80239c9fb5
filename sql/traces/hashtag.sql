-- One row per post and hashtag.
select post, hash(lower(unnest(hashtags))) as item
from numbered_posts
