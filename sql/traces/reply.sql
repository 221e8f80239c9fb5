-- One row per reply, with the post that it answers.
select
    post,
    hash(platform, answered_id) as item,
    snowflake_time(answered_id) as published_at
from numbered_posts
where answered_id is not null and reply_to_account_id is distinct from account_id
