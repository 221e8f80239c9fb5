-- Every scored account, in the order of review.
select * from account_scores
order by campaign, rank
