-- One row per post, for the day and for the four weeks in which it was made.
select post, hash(days, epoch_ms(posted_at) // 86400000 // days) as item
from numbered_posts
cross join (values (1), (28)) as lengths (days)
