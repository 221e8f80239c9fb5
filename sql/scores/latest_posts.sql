-- For each wanted account, its latest posts.
select
    campaign,
    platform,
    account_id,
    posted_at,
    post_id,
    unescaped(coalesce(title, text)) as text
from posts_cells
semi join wanted using (campaign, platform, account_id)
qualify row_number() over (partition by campaign, platform, account_id order by posted_at desc, post_key asc) <= $limit
order by posted_at desc, post_key asc
