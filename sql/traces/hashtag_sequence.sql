-- One row per written post with several hashtags, in their order.
select post, hash(lower(array_to_string(hashtags, ' '))) as item
from numbered_posts
where not is_repost and len(hashtags) >= getvariable('min_hashtags')
