-- One row per account and term, with the number of its sampled posts that have it. A term with a date has its month.
with sampled_keys as (
    select post_key from posts
    where account_id is not null
    qualify row_number() over (partition by platform, account_id order by post_key) <= $posts_per_account
),

sampled as materialized (
    select
        node,
        post_key,
        posts.kind as post_kind,
        month,
        posted_at,
        case when time_precision != 'day' then posted_at end as timed_at,
        lower(subreddit) as subreddit,
        client,
        hashtags,
        mentions,
        is_repost,
        identifying(reposted_post_id) as reposted_id,
        reply_to_post_id is not null or reply_to_account_id is not null as is_reply,
        trim(without_retweet_mark(without_links(plain_text(
            case when not is_platform_notice(coalesce(title, text)) then coalesce(title, text) end
        )))) as plain
    from posts
    semi join sampled_keys using (post_key)
    inner join nodes using (platform, account_id)
),

links as (select node, post_key, url, domain from url_shares inner join sampled using (post_key)),

undated as (
    select node, 'word' as kind, unnest(word_terms(plain)) as text from sampled
    union all
    select node, 'hashtag' as kind, lower(unnest(hashtags)) as text from sampled
    union all
    select node, 'mention' as kind, lower(unnest(mentions)) as text from sampled
    union all
    select node, 'subreddit' as kind, subreddit as text from sampled
    union all
    select node, 'repost' as kind, reposted_id as text from sampled
    union all
    select node, 'link' as kind, url as text from links
    union all
    select node, 'domain' as kind, domain as text from links
    union all
    select node, 'client' as kind, client as text from sampled
    union all
    select node, 'mark' as kind, unnest(list_distinct(regexp_extract_all(plain, '[^\pL\pN\pM\s]'))) as text from sampled
    union all
    select
        node,
        'form' as kind,
        case when is_repost then 'repost' when is_reply then 'reply' else post_kind end
        || if(post_key in (select links.post_key from links), ' with a link', ' without a link') as text
    from sampled
    union all
    select
        node,
        'shape' as kind,
        concat(
            if(regexp_matches(plain, '^\p{Lu}'), 'a capital first', 'no capital first'),
            ', ',
            ['few', 'some', 'most'][
                1 + round(
                    2 * len(regexp_extract_all(plain, '(^|\s)\p{Lu}')) / len(regexp_split_to_array(plain, '\s'))
                )::integer
            ],
            ' words capitalised',
            ', ending in ' || nullif(regexp_extract(plain, '[.?!]$'), '')
        ) as text
    from sampled
    where plain != ''
    union all
    select node, 'hour' as kind, strftime(timed_at, '%H:00') as text from sampled
    union all
    select
        node,
        'usual_hour' as kind,
        if(isodow(timed_at) > 5, 'weekends', 'weekdays') || strftime(timed_at, ' at %H:00') as text
    from sampled
    union all
    select node, 'weekday' as kind, dayname(posted_at) as text from sampled
    union all
    select node, 'profile_word' as kind, unnest(word_terms(plain_text(account_description))) as text from nodes
    union all
    select node, 'followers' as kind, ((2 ** floor(log2(follower_count + 1)))::bigint - 1)::varchar as text from nodes
    where follower_count >= 0
    union all
    select
        node,
        'creation' as kind,
        unnest([
            strftime(created_at, '%Y'), strftime(created_at, '%Y-%m'), strftime(created_at, 'week %W of %Y'),
            strftime(created_at, '%Y-%m-%d'), strftime(created_at, '%Y-%m-%d %H:00')
        ]) as text
    from (select node, make_timestamp(created_second * 1000000) as created_at from nodes)
),

dated as (
    select node, 'month' as kind, month as text, month from sampled
    union all
    select node, 'week' as kind, strftime(date_trunc('week', posted_at), '%Y-%m-%d') as text, month from sampled
    union all
    select node, 'day' as kind, strftime(posted_at, '%Y-%m-%d') as text, month from sampled
    union all
    select
        node,
        'shift' as kind,
        strftime(time_bucket(interval 3 hour, timed_at), '%H:00 UTC on %Y-%m-%d') as text,
        month
    from sampled
    union all
    select node, 'subreddit_in_month' as kind, subreddit || ' in ' || month as text, month from sampled
)

select
    node,
    kind,
    text,
    min(month) as month,
    count(*)::integer as uses
from (
    select * from undated
    union all by name
    select * from dated
)
where text is not null
group by node, kind, text
