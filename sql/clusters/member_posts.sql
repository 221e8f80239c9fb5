-- One row per post of an account in a cluster.
select
    cluster,
    node,
    platform,
    account_id,
    post_key,
    post_id,
    posted_at,
    unescaped(coalesce(title, text)) as text,
    coalesce(is_repost, false) as is_repost,
    identifying(reposted_account_id) as reposted_account_id,
    identifying(reply_to_account_id) as reply_to_account_id,
    identifying(reply_to_post_id) as reply_to_post_id
from posts
inner join people using (platform, account_id)
where cluster is not null
