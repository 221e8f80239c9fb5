-- One row per source row that is a post, typed. Repeats are still in.
with timed as (
    select
        *,
        post_id is not null and not is_rounded_id(post_id) as has_exact_id,
        -- Archives round to the minute; the id still has the seconds.
        case when has_exact_id and second(stated_time) = 0 then snowflake_time(post_id) end as id_time,
        coalesce(id_time >= stated_time and id_time < stated_time + interval 1 minute, false) as is_refined,
        with_plain_breaks(within_limit(text)) as clean_text,
        'https://twitter.com/i/status/' || nullif(regexp_extract(clean_id(linked_tweet_id), '^\d+$'), '') as quote_link
    from judged_rows
    where outcome = 'post'
),

typed as (
    select
        platform,
        coalesce(lower(tidy(kind)), 'post') as kind,
        post_id,
        case when account_id not in ('[deleted]', '[removed]') then account_id end as account_id,
        if(is_refined, id_time, stated_time) as posted_at,
        if(is_refined or second(stated_time) != 0, 'second', stated_precision(local_text)) as time_precision,
        clean_text as text,
        nullif(within_limit(title), '') as title,
        coalesce(repost_flag, optional_id(timed.reposted_post_id) is not null or starts_with(clean_text, 'RT @'))
            as is_repost,
        optional_id(reposted_post_id) as reposted_post_id,
        optional_id(reposted_account_id) as reposted_account_id,
        optional_id(reply_to_post_id) as reply_to_post_id,
        optional_id(reply_to_account_id) as reply_to_account_id,
        optional_id(quoted_post_id) as quoted_post_id,
        -- Never trimmed: a stray space is what marks an impersonated client.
        nullif(if(starts_with(client, '<a '), regexp_replace(client, '^<a [^>]*>|</a>$', '', 'g'), client), '')
            as client,
        tidy(language) as language,
        tidy(subreddit) as subreddit,
        list_transform(
            coalesce(hashtags, hashtags_in(clean_text))[:1000],
            lambda tag: if(starts_with(tag, '#'), ltrim(tag, '#'), tag)
        ) as hashtags,
        list_transform(
            coalesce(mentions, mentions_in(clean_text))[:1000],
            lambda name: if(starts_with(name, '@'), ltrim(name, '@'), name)
        ) as mentions,
        parse_count(like_count) as like_count,
        parse_count(repost_count) as repost_count,
        tidy(account_name) as account_name,
        with_plain_breaks(within_limit(account_description)) as account_description,
        tidy(account_language) as account_language,
        parse_time(account_created_at, $date_order) as account_created_at,
        parse_count(follower_count) as follower_count,
        parse_count(following_count) as following_count,
        list_filter(
            list_append(coalesce(urls, links_in(clean_text))[:1000], quote_link),
            lambda link: strlen(link) between 1 and 50000
        ) as urls,
        has_exact_id,
        line
    from timed
)

select
    * exclude (has_exact_id, line),
    strftime(posted_at, '%Y-%m') as month,
    -- Rows with the same key and time are the same post. A doubtful id needs more to agree.
    (md5_number(concat_ws(
        chr(31),
        platform,
        kind,
        coalesce(post_id, ''),
        epoch_ms(posted_at),
        if(has_exact_id and platform != 'other', '', coalesce(account_id, '')),
        if(has_exact_id, '', text)
    )) >> 64)::ubigint as post_key,
    hash(*columns(* exclude (line))) as row_hash,
    ($source + file_of(line))::integer as source
from typed
