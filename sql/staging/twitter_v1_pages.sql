-- One row: the tweets in search responses, beyond the first of each.
select coalesce(sum(len(statuses) - 1), 0) as further_posts from records
where len(statuses) > 0
