-- For each wanted account, what its profile says.
select
    platform,
    account_id,
    strftime(account_created_at, '%Y-%m-%d') as created_on,
    follower_count,
    unescaped(account_description) as description
from accounts
semi join wanted using (platform, account_id)
