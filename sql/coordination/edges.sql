-- One row per unordered pair with at least n co-URLs in bins 1 to T, in either direction (equation 3).
select
    code_a,
    code_b,
    sum(n)::bigint as co_urls
from coded_histograms
where tau <= getvariable('edge_max_tau')
group by all
having sum(n) >= getvariable('edge_min_co_urls')
