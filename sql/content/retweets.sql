-- One row per IO account and account that it reposted.
select
    memberships.campaign,
    posts.account_id as source,
    coalesce(reposted_account_id, nullif(regexp_extract(text, '^RT @([\w+/=]+):', 1), '')) as target,
    count(*) as reposts
from posts
inner join memberships using (platform, account_id)
where is_repost and target is not null and list_contains($io_campaigns, memberships.campaign)
group by all
order by all
