-- One row per repost whose author is known. Archives often have the name only in the text.
select post, hash(platform, reposted_author) as item
from numbered_posts
where reposted_author is not null
