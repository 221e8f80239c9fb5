-- One row per histogram row, with the pair as unordered account codes.
select
    least(leads.code, lags.code) as code_a,
    greatest(leads.code, lags.code) as code_b,
    histogram_cells.tau,
    histogram_cells.n
from histogram_cells
inner join account_codes as leads on histogram_cells.lead_node = leads.node
inner join account_codes as lags on histogram_cells.lag_node = lags.node
