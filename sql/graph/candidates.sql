-- One row per account with a post in the graph's campaigns, with all that the inclusion rules look at.
with activity as (
    select
        platform,
        account_id,
        count(distinct month) as active_months,
        sum(posts)::bigint as posts,
        sum(url_shares)::bigint as url_shares
    from account_activity
    group by all
),

domains as (
    select
        platform,
        account_id,
        count(distinct domain) as domains
    from domain_counts
    group by all
),

codes as (
    select distinct
        code,
        platform,
        account_id,
        list_contains($io_campaigns, memberships.campaign) as is_io
    from account_codes
    inner join memberships using (platform, account_id)
),

ends as (
    select code_a as code, code_b as other, co_urls from pair_totals
    union all
    select code_b as code, code_a as other, co_urls from pair_totals
),

ties as (
    select
        ends.code,
        sum(ends.co_urls)::bigint as co_urls,
        count(*) as neighbours,
        (sum(ends.co_urls) filter (codes.is_io))::bigint as io_co_urls
    from ends
    inner join codes on ends.other = codes.code
    group by all
)

select
    platform,
    account_id,
    memberships.campaign,
    code,
    follower_count,
    active_months,
    posts,
    url_shares,
    coalesce(domains.domains, 0) as domains,
    coalesce(ties.co_urls, 0) as co_urls,
    coalesce(ties.neighbours, 0) as neighbours,
    coalesce(ties.io_co_urls, 0) as io_co_urls
from activity
inner join memberships using (platform, account_id)
left join domains using (platform, account_id)
left join codes using (platform, account_id)
left join ties using (code)
order by platform, account_id
