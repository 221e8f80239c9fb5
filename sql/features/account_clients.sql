-- One row per campaign, month, account and client.
select
    campaign,
    month,
    platform,
    account_id,
    client,
    count(*) as posts
from posts
where account_id is not null and client is not null
group by all
