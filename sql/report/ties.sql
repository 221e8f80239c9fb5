-- Every tie, the strongest first.
select * from account_ties
order by strength desc, campaign asc, account_a asc, account_b asc
