-- One row per file: the tweets in pages, beyond the first of each.
select file_of(line) as file, sum(json_array_length(data) - 1) as further_posts from records
where starts_with(data, '[') and data != '[]'
group by all
