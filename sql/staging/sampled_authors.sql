-- One row per account that posted in one of the chosen subreddits.
select distinct
    platform,
    account_id
from staged_posts
where list_contains($subreddits, lower(subreddit)) and account_id is not null
