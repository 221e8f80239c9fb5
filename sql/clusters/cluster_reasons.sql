-- One row per cluster and ground on which its accounts are flagged, with the middling account as an example.
select
    cluster,
    ground,
    count(*) over own as accounts,
    p_value,
    platform,
    account_id,
    reason
from grounds
inner join people using (node)
window own as (partition by cluster, ground)
qualify row_number() over (own order by p_value, node) = (accounts + 1) // 2
order by cluster asc, p_value is null, accounts desc, ground asc
