-- One row per account of the attached cells.
select
    platform,
    account_id,
    sum(posts)::bigint as posts,
    (row_number() over (order by platform, account_id) - 1)::integer as node
from account_activity
group by platform, account_id
order by node
