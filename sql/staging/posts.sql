-- One row per post that the campaign's own files hold in the month.
with posts as (
    select * from month_rows
    anti join merged_repeats using (post_key, posted_at)
    union all by name
    select * exclude (sources) from merged_repeats
)

select
    $campaign as campaign,
    $month as month,
    * exclude (row_hash, source, urls),
    urls
from posts
