-- One row per post in a subreddit.
select post, hash(lower(subreddit)) as item
from numbered_posts
where subreddit is not null
