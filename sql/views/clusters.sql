-- One row per cluster of a collection's accounts.
select
    campaign,
    cluster,
    count(*) as accounts,
    count(*) filter (flagged) as flagged_accounts,
    count(*) filter (is_coordinated) as coordinated_accounts,
    avg(score) as mean_score,
    sum(posts)::bigint as posts,
    any_value(looks_overt) as looks_overt
from account_scores
left join overt_clusters using (campaign, cluster)
where cluster is not null
group by all
