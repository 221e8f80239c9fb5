-- One row: the posts of a cell that can take part in no pair.
select
    count(*) filter (account_id is null) as authorless,
    count(*) filter (time_precision = 'day') as untimed
from posts
