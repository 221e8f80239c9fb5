-- One row per cluster of a collection's accounts.
select
    campaign,
    cluster,
    count(*) as accounts,
    count(*) filter (flagged) as flagged_accounts,
    count(*) filter (is_coordinated) as coordinated_accounts,
    avg(score) as mean_score,
    sum(posts)::bigint as posts
from account_scores
where cluster is not null
group by all
