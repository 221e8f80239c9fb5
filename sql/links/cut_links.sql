-- One row per link, with its part before the path.
select
    *,
    regexp_extract(whole, '(?i)^(?:https?:)?(?://)?[^/?#]*') as origin
from unwrapped_links
