-- One row per node with a co-URL. The nodes of one account share a code, and codes follow the order of ids.
with nodes as (
    select distinct lead_node as node from histogram_cells
    union
    select distinct lag_node as node from histogram_cells
)

select
    node,
    split_part(node, chr(31), 1) as campaign,
    split_part(node, chr(31), 2) as platform,
    split_part(node, chr(31), 3) as account_id,
    (dense_rank() over (order by account_id, platform))::integer as code
from nodes
