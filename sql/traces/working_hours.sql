-- One row per post with a time of day, for its two hours of the day.
select post, hash(hour(posted_at) // 2) as item
from numbered_posts
where posted_at != date_trunc('day', posted_at)
