-- One row per origin, taken apart. A pattern with groups is slow, and many links have one origin.
with matched as (
    select
        origin,
        regexp_extract(
            origin,
            '(?i)^(?:(https?):)?(?://)?(?:[^/@]*@)?'
            || '((?:[\pL\pN\pM_-]+\.)+[\pL\pN\pM-]+|localhost|\[[0-9a-f:]+\])\.?(?::(\d*))?$',
            ['scheme', 'host', 'port']
        ) as part
    from (select distinct origin from cut_links)
)

select
    origin,
    part.scheme != '' as has_scheme,
    lower(part.host) as written_host,
    if(part.port in ('', '80', '443'), '', ':' || part.port) as port
from matched
