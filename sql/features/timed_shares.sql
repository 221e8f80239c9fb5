-- One row per share that can be part of a co-URL: it has an account, and a time of day.
select
    url,
    campaign || chr(31) || platform || chr(31) || account_id as node,
    epoch_ms(posted_at) // 1000 as second
from url_shares
where
    posted_at >= make_timestamp($since_second * 1000000::bigint)
    and account_id is not null
    and time_precision != 'day'
    and not list_contains($excluded, url)
