-- One row per post of the month and dump that holds it.
select
    post_key,
    posted_at,
    $dumps[source + 1] as dump
from month_rows
