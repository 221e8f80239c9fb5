-- One row per post of an account, with what the traces read.
select
    (row_number() over (order by node, posted_at, post_key) - 1)::integer as post,
    node,
    post_key,
    platform,
    account_id,
    posted_at,
    case when not is_platform_notice(coalesce(title, text)) then coalesce(title, text) end as text,
    coalesce(is_repost, false) as is_repost,
    identifying(reposted_post_id) as reposted_id,
    case
        when is_repost
            then coalesce(
                lower(nullif(regexp_extract(text, '^RT @([^\s:]+)', 1), '')), identifying(reposted_account_id)
            )
    end as reposted_author,
    case when is_repost is not true then identifying(reply_to_post_id) end as answered_id,
    reply_to_account_id,
    coalesce(reposted_account_id, reply_to_account_id) as boosted_account_id,
    mentions,
    hashtags,
    subreddit,
    client,
    post_key in (select url_shares.post_key from url_shares) as has_link
from posts
inner join nodes using (platform, account_id)
