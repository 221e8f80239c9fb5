-- One row per account in a cluster, with what it is called.
select campaign, platform, account_id, coalesce(account_name, account_id) as name from account_scores
where cluster is not null
