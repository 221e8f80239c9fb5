-- One row per wanted account and member of its cluster with which it has most in common.
select * exclude (cluster) from cluster_links
semi join wanted using (campaign, platform, account_id)
order by things_in_common desc, other_account_id asc
