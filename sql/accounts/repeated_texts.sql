-- One row per text that several campaigns posted, for the texts and the reposts that spread the furthest.
with texts as (
    select
        campaign,
        account_id,
        coalesce(is_repost, false) as is_repost,
        trim(without_links(plain_text(text))) as plain
    from posts
),

spread as (
    select hash(plain) as digest
    from texts
    where length(plain) >= 20
    group by all
    having min(campaign) != max(campaign)
)

select
    is_repost,
    plain as text,
    count(distinct campaign) as campaigns,
    count(distinct account_id) as accounts,
    count(*) as posts,
    string_agg(distinct campaign, ', ' order by campaign) as campaign_names
from texts
semi join spread on hash(texts.plain) = spread.digest
group by is_repost, plain
having campaigns > 1
qualify row_number() over (partition by is_repost order by campaigns desc, posts desc, plain asc) <= 1000
order by is_repost asc, campaigns desc, posts desc, plain asc
