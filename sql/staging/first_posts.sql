-- The first few of a chunk's posts, for a person to check.
select platform, account_id, posted_at, text, urls from posts
limit 3
