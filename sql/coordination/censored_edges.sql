-- One row per unordered pair with at least n co-URLs in bins 1 to T, in either direction (equation 3).
-- account_a has the smaller id.
with edges as (
    select
        code_a,
        code_b,
        sum(n)::bigint as co_urls
    from coded_histograms
    where tau <= $max_tau
    group by all
    having sum(n) >= $min_co_urls
),

accounts as (
    select distinct
        code,
        platform,
        account_id
    from account_codes
)

select
    a.platform as platform_a,
    a.account_id as account_a,
    b.platform as platform_b,
    b.account_id as account_b,
    edges.co_urls
from edges
inner join accounts as a on edges.code_a = a.code
inner join accounts as b on edges.code_b = b.code
order by edges.code_a, edges.code_b
