-- The posts of one of several disjoint sets of accounts.
select * from unsliced_posts
where hash(account_id) % getvariable('slices') = getvariable('slice')
