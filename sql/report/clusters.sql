-- One row per cluster: those that look covert first, and the most flagged accounts first among them.
with people as (
    select
        campaign,
        cluster,
        count(*) filter (posts > 0) as posting_accounts,
        list({ 'platform': platform, 'account_id': account_id, 'name': coalesce(account_name, account_id) }
            order by rank)[:$limit] as leading
    from account_scores
    where cluster is not null
    group by all
),

collections as (
    select campaign, count(*) filter (posts > 0) as all_posting_accounts from account_scores
    group by all
)

select
    clusters.*,
    posting_accounts,
    all_posting_accounts - posting_accounts as other_accounts,
    people.leading
from clusters
inner join people using (campaign, cluster)
inner join collections using (campaign)
where coalesce(cluster = $cluster, true) and coalesce(campaign = $campaign, true)
order by looks_overt is not null, flagged_accounts desc, campaign asc, cluster asc
