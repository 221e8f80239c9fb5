-- One row: the posts of a cell that can take part in no pair, those that were cut, and those
-- that it holds twice or outside its month.
select
    count(*) filter (account_id is null) as authorless,
    count(*) filter (time_precision = 'day') as untimed,
    count(*) filter (strlen(text) > 50000 and length(text) > 50000) as cut,
    count(*) - count(distinct hash(post_key, posted_at)) + count(*) filter (strftime(posted_at, '%Y-%m') != month)
        as misplaced
from posts
