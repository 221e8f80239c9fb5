-- One row per edge between included accounts and non-empty bin, both directions together.
with included_edges as (
    select
        least(a.code, b.code) as code_a,
        greatest(a.code, b.code) as code_b,
        least(a.node, b.node) as node_a,
        greatest(a.node, b.node) as node_b
    from censored_edges as edges
    inner join included as a on edges.platform_a = a.platform and edges.account_a = a.account_id
    inner join included as b on edges.platform_b = b.platform and edges.account_b = b.account_id
)

select
    node_a,
    node_b,
    tau,
    sum(n)::bigint as n
from coded_histograms
inner join included_edges using (code_a, code_b)
group by all
