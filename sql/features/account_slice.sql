-- The posts of one of several disjoint sets of accounts.
select * from whole_month
where hash(account_id) % getvariable('slices') = getvariable('slice')
