-- One row per cluster: those that look covert first, and the most flagged accounts first among them.
with people as (
    select
        campaign,
        cluster,
        count(*) filter (posts > 0) as posting_accounts,
        min_by({ 'platform': platform, 'account_id': account_id }, rank, $limit) as leading_members
    from account_scores
    where cluster is not null
    group by all
)

select
    clusters.*,
    posting_accounts,
    leading_members
from clusters
inner join people using (campaign, cluster)
where coalesce(cluster = $cluster, true) and coalesce(campaign = $campaign, true)
order by looks_overt is not null, flagged_accounts desc, campaign asc, cluster asc
