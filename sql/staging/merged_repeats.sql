-- One row per post that the campaign's files hold more than once. The winner is chosen by content, never
-- by order of arrival: the smallest account id, then the fullest text. The links of all its rows merge.
with repeated as (
    select
        post_key,
        posted_at
    from month_rows
    group by all
    having count(*) > 1
),

copies as (
    select * from month_rows
    semi join repeated using (post_key, posted_at)
),

winners as (
    select distinct on (post_key, posted_at) *
    from copies
    order by post_key asc, posted_at asc, account_id asc nulls last, length(text) desc nulls last, copies
),

merged as (
    select
        post_key,
        posted_at,
        list_sort(list_distinct(flatten(list(urls)))) as urls,
        list(source) as sources
    from copies
    group by all
)

select
    winners.* replace (merged.urls as urls),
    merged.sources
from winners
inner join merged using (post_key, posted_at)
