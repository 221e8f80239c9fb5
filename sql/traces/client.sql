-- One row per post that names the program that sent it.
select post, hash(client) as item
from numbered_posts
where client is not null
