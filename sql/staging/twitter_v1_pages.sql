-- One row per file: the tweets in search responses, beyond the first of each.
select file_of(line) as file, sum(len(statuses) - 1) as further_posts from records
where len(statuses) > 0
group by all
