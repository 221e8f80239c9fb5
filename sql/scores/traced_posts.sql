-- One row per post, with what the detector knows of it besides its items.
select
    post,
    node,
    post_key,
    epoch_ms(posted_at) // 1000 as second,
    is_repost,
    has_link,
    coalesce(letters, 0) as letters
from numbered_posts
left join text_keys using (post)
order by post
