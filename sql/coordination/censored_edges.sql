-- One row per edge. account_a has the smaller id, and co_urls counts bins 1 to T.
with accounts as (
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
