-- One row per post and canonical URL.
with post_links as (
    select
        campaign,
        month,
        platform,
        kind,
        post_id,
        reposted_post_id,
        account_id,
        posted_at,
        time_precision,
        post_key,
        unnest(urls) as link
    from posts
)

select distinct
    campaign,
    month,
    platform,
    post_id,
    account_id,
    posted_at,
    time_precision,
    url,
    hosts.domain,
    coalesce(hosts.is_shortened, false) as is_shortened,
    post_key
from post_links
inner join resolved_links using (link)
left join hosts using (host)
-- A post's link to itself is no share, and a retweet inherits its original's.
where case resolved_links.host
    when 'twitter.com'
        then url not in (
            concat('twitter.com/i/status/', post_id), concat('twitter.com/i/status/', reposted_post_id)
        )
    when 'pic.twitter.com' then false
    when 'reddit.com' then kind != 'submission' or url != concat('reddit.com/comments/', post_id)
    else true
end
