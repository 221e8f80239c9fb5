-- One row per ordered pair of campaigns and bin, over included accounts.
with nodes as (
    select
        account_codes.node,
        included.campaign
    from account_codes
    inner join included using (code)
)

select
    leads.campaign as lead_campaign,
    lags.campaign as lag_campaign,
    tau,
    sum(n)::bigint as n
from histogram_cells
inner join nodes as leads on histogram_cells.lead_node = leads.node
inner join nodes as lags on histogram_cells.lag_node = lags.node
group by all
order by all
