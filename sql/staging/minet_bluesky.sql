-- One row per post or repost. The row of a repost describes the original, and names who reposted it.
with marked as (select *, optional_id(reposter) is not null as is_reposted from records)

select
    line,
    text,
    like_count,
    repost_count,
    is_reposted::varchar as is_repost,
    if(is_reposted, repost_id_of(reposter, post_id), post_id) as post_id,
    if(is_reposted, reposter, account_id) as account_id,
    if(is_reposted, reposter_name, account_name) as account_name,
    if(is_reposted, null, account_created_at) as account_created_at,
    if(is_reposted, reposted_at, posted_at) as posted_at,
    if(is_reposted, marked.post_id, null) as reposted_post_id,
    if(is_reposted, marked.account_id, null) as reposted_account_id,
    if(is_reposted, null, reply_to_post_id) as reply_to_post_id,
    if(is_reposted, null, reply_to_account_id) as reply_to_account_id,
    if(is_reposted, null, quoted_post_id) as quoted_post_id,
    given_list(hashtags, getvariable('has_hashtags')) as hashtags,
    given_list(mentions, getvariable('has_mentions')) as mentions,
    given_list(urls, getvariable('has_urls')) as urls
from marked
