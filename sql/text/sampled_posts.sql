-- A seeded sample of the posts that some campaigns' accounts wrote themselves.
select
    platform || ':' || account_id as author,
    post_key::varchar as post,
    plain_text(text) as text
from posts
inner join memberships using (platform, account_id)
where
    list_contains($campaigns, memberships.campaign)
    and not coalesce(is_repost, false)
    and length(text) >= 10
    and text not in ('[deleted]', '[removed]')
    and (platform != 'reddit' or list_contains($reddit_kinds, kind) or kind not in ('comment', 'submission'))
order by md5_number($seed || ':' || post_key)
limit $size
