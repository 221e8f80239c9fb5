-- One row per campaign, month, account and known domain.
select
    campaign,
    month,
    platform,
    account_id,
    domain,
    count(*) as shares
from url_shares
where account_id is not null and domain is not null
group by all
