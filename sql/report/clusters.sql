-- The leading clusters of each collection, with their posts by week and the links that most of their accounts shared.
with chosen as (
    select * from clusters
    qualify
        row_number() over (partition by campaign order by looks_overt is not null, flagged_accounts desc, cluster asc)
        <= $limit
),

members as (
    select
        campaign,
        platform,
        account_id,
        cluster
    from account_scores
    semi join chosen using (campaign, cluster)
),

weeks as (
    select
        campaign,
        cluster,
        date_trunc('week', posted_at)::date as week,
        count(*) as posts
    from posts_cells
    inner join members using (campaign, platform, account_id)
    group by all
),

links as (
    select
        campaign,
        cluster,
        url,
        count(distinct account_id) as accounts
    from url_shares_cells
    inner join members using (campaign, platform, account_id)
    group by campaign, cluster, url
    qualify row_number() over (partition by campaign, cluster order by accounts desc, url asc) <= 5
)

select
    chosen.*,
    (
        select list((week, weeks.posts) order by week) from weeks
        where weeks.campaign = chosen.campaign and weeks.cluster = chosen.cluster
    ) as timeline,
    (
        select list((url, links.accounts) order by links.accounts desc, url asc) from links
        where links.campaign = chosen.campaign and links.cluster = chosen.cluster
    ) as top_links
from chosen
order by campaign asc, looks_overt is not null, flagged_accounts desc, cluster asc
