-- One row per account of the collection, with its cluster if it has one.
select
    node,
    cluster,
    platform,
    account_id,
    account_name,
    posts,
    make_timestamp(created_second * 1000000)::date as created_on
from nodes
left join members using (node)
