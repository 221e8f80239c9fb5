-- One row per whole link, with the canonical URL and host that it leads to.
select
    canonical.link,
    coalesce(link_expansions.expanded_url, canonical.url) as url,
    if(
        link_expansions.expanded_url is null, canonical.host, regexp_extract(link_expansions.expanded_url, '^[^/:?#]+')
    ) as host
from canonical_links as canonical
left join link_expansions on canonical.url = link_expansions.short_url
