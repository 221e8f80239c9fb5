-- One row per month, account and client, under the campaign that the account counts for.
select
    memberships.campaign,
    month,
    platform,
    account_id,
    client,
    posts
from account_clients
inner join memberships using (platform, account_id)
order by all
