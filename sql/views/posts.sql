-- One row per post. Its links are in url_shares.
select posts_cells.* exclude (urls)
from posts_cells
anti join repeated_posts
    on
        posts_cells.post_key = repeated_posts.post_key
        and posts_cells.posted_at = repeated_posts.posted_at
        and posts_cells.campaign != repeated_posts.campaign
