-- One row per month, ordered account pair and one-minute bin.
select
    month,
    split_part(lead_node, chr(31), 1) as lead_campaign,
    split_part(lead_node, chr(31), 2) as lead_platform,
    split_part(lead_node, chr(31), 3) as lead_account,
    split_part(lag_node, chr(31), 1) as lag_campaign,
    split_part(lag_node, chr(31), 2) as lag_platform,
    split_part(lag_node, chr(31), 3) as lag_account,
    tau::integer as tau,
    n::bigint as n
from histogram_cells
where
    list_contains(getvariable('precedence'), lead_campaign)
    and list_contains(getvariable('precedence'), lag_campaign)
