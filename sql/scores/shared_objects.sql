-- One row per post that passes something on: a link, a post, a hashtag sequence or a text.
-- A post may do several of these at once. It counts for the one that most accounts share, so that one event is
-- never counted twice, and an account counts once a day for each object.
with timed as materialized (
    select
        post_key,
        is_repost,
        reposted_post_id,
        reposted_account_id,
        hashtags,
        platform,
        account_id,
        posted_at,
        time_precision,
        if(is_repost and reposted_post_id is null, without_links(text), null) as reposted_text
    from posts
    where account_id is not null and time_precision != 'day'
),

candidates as (
    select post_key, 1 as kind, hash(url) as object_key from url_shares
    where not list_contains($excluded, url)
    union all
    select post_key, 2 as kind, hash(platform, coalesce(reposted_post_id, reposted_text)) as object_key from timed
    where is_repost and coalesce(reposted_post_id, reposted_text) is not null
    union all
    select post_key, 3 as kind, hash(platform, reposted_account_id) as object_key from timed
    where
        reposted_account_id is not null
        and date_diff('second', snowflake_time(reposted_post_id), posted_at) between 0 and $fast_repost_seconds
    union all
    select post_key, 4 as kind, text_key as object_key from text_clusters
    union all
    select post_key, 5 as kind, hash(lower(array_to_string(hashtags, ' '))) as object_key from timed
    where len(hashtags) >= $min_hashtags and not coalesce(is_repost, false)
),

shares as materialized (
    select
        post_key,
        kind,
        hash(kind, object_key) as object_key,
        platform,
        account_id,
        posted_at,
        time_precision
    from candidates
    inner join timed using (post_key)
    where list_contains($kinds, kind)
),

popularity as (
    select
        object_key,
        count(*) as sharers
    from (select distinct object_key, platform, account_id from shares)
    group by all
),

chosen as (
    select distinct on (post_key) *
    from shares
    inner join popularity using (object_key)
    order by post_key asc, sharers desc, kind asc, object_key asc
)

select distinct on (object_key, platform, account_id, posted_at::date)
    platform,
    account_id,
    post_key,
    posted_at,
    kind::tinyint as kind,
    object_key,
    sharers::integer as sharers,
    -- Two times that were rounded to one minute are not zero seconds apart.
    epoch_ms(posted_at) // 1000 + if(time_precision = 'minute', (post_key % 60)::integer, 0) as second
from chosen
order by object_key, platform, account_id, posted_at::date, posted_at, post_key
