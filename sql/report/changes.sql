-- Every account whose flag or cluster changed.
select * from score_changes
