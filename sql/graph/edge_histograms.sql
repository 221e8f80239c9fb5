-- One row per edge between included accounts and non-empty bin, both directions together.
with included_edges as (
    select
        code_a,
        code_b,
        least(a.node, b.node) as node_a,
        greatest(a.node, b.node) as node_b
    from edges
    inner join included as a on edges.code_a = a.code
    inner join included as b on edges.code_b = b.code
)

select
    node_a,
    node_b,
    tau,
    sum(n)::bigint as n
from coded_histograms
inner join included_edges using (code_a, code_b)
group by all
