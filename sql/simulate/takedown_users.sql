-- One row per account, as in a takedown's users file.
select distinct
    account_id as userid,
    account_name as user_screen_name,
    account_description as user_profile_description,
    follower_count,
    following_count,
    account_created_at::date as account_creation_date,
    'en' as account_language
from simulated_posts
order by userid
