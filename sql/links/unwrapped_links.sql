-- One row per link that is not cut off. unwrap.sql goes on from here.
select
    link,
    regexp_replace(tidy(link), '&(amp;)+', '&', 'g') as whole
from links
where not contains(link, '…')
