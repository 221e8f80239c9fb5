-- One row: the tweets in pages, beyond the first of each.
select coalesce(sum(json_array_length(data) - 1), 0) as further_posts from records
where starts_with(data, '[') and data != '[]'
