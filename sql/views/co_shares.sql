-- Every account's co-shares with every other, within 100 minutes.
with any_shares as not materialized (select *, 0 as pair from paired_shares) -- noqa: ST03

select * from co_shares_between('any_shares', 'any_shares', 100 * 60)
