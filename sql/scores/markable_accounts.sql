-- One row per account of the collections.
select platform, account_id, account_name from accounts
where list_has_any(campaigns, $collections::varchar[])
