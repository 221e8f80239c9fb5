-- One row per unordered pair of accounts with any co-URL.
select
    code_a,
    code_b,
    sum(n)::bigint as co_urls
from coded_histograms
group by all
