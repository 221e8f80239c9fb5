-- One row per account of a users file.
select
    $campaign as campaign,
    platform,
    account_id,
    tidy(account_name) as account_name,
    with_plain_breaks(within_limit(account_description)) as account_description,
    tidy(account_language) as account_language,
    parse_time(account_created_at, $date_order) as account_created_at,
    parse_count(follower_count) as follower_count,
    parse_count(following_count) as following_count
from judged_rows
where outcome = 'profile'
