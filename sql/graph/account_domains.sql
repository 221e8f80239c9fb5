-- One row per included account and domain.
select
    node,
    domain,
    sum(shares)::bigint as shares
from domain_counts
inner join included using (platform, account_id)
group by all
