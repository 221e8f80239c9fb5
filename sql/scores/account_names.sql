-- One row per account that has a name, with its latest.
select
    platform,
    account_id,
    arg_max(account_name, (posted_at, account_name)) as account_name
from posts
where account_name is not null
group by all
