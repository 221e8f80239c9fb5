-- The scored accounts with this id, or else with this name.
select * from account_scores
where
    account_id = $account
    or lower(coalesce(account_name, account_id)) = lower(regexp_replace($account, '^(@|/?u/)', ''))
qualify (account_id = $account) = bool_or(account_id = $account) over ()
order by campaign, platform, account_id
