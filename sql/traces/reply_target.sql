-- One row per reply to another account.
select post, hash(platform, identifying(reply_to_account_id)) as item
from numbered_posts
where not is_repost and identifying(reply_to_account_id) != account_id
