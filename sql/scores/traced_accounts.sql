-- One row per account, in the order of its node.
select * from nodes
order by node
