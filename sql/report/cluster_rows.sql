-- The rows of one of the cluster views, for one cluster or for all.
select * from query_table($view)
where coalesce(cluster = $cluster, true) and coalesce(campaign = $campaign, true)
