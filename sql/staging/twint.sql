-- One row per tweet or retweet.
with marked as (
    select
        *,
        -- Older versions give a retweet the original's id and author, and put its own in the other two columns.
        coalesce(try_cast(other_post_id as bigint) > try_cast(post_id as bigint), false) as is_swapped,
        if(is_swapped, other_post_id, post_id) as own_id,
        snowflake_time(own_id) as id_time,
        -- `timezone` is the offset on the day of collection, so it is wrong across a change of the clocks.
        -- The id has the true time, and is believed if it is a zone's offset away from the local one.
        date_diff('second', id_time, try_cast(left(created_at, 19) as timestamp)) as seconds_ahead,
        is_swapped or (abs(seconds_ahead) <= 14 * 3600 and seconds_ahead % 900 = 0) as is_timed_by_id,
        nullif(regexp_extract(quote_url, '/status/(\d+)', 1), '') as quoted_post_id
    from records
)

select
    line,
    text,
    language,
    client,
    is_repost,
    time_of_day,
    quoted_post_id,
    like_count,
    repost_count,
    own_id as post_id,
    if(is_swapped, other_account_id, account_id) as account_id,
    if(is_swapped, null, account_name) as account_name,
    if(is_swapped, marked.post_id, other_post_id) as reposted_post_id,
    if(is_swapped, marked.account_id, other_account_id) as reposted_account_id,
    case
        when is_timed_by_id then epoch(id_time)::bigint::varchar
        when regexp_full_match(created_at, '\d{13}') then created_at
        else posted_at
    end as posted_at,
    -- A spreadsheet makes 530 of +0530.
    coalesce(printf('%+05d', try_cast(utc_offset as integer)), utc_offset) as utc_offset,
    nullif(regexp_extract(replied_to::varchar, '[''"]id[''"]: ?[''"]?(\d+)', 1), '') as reply_to_account_id,
    given_list(hashtags, getvariable('has_hashtags')) as hashtags,
    case
        when contains(mentions::varchar, '{')
            then regexp_extract_all(mentions::varchar, 'screen_name[''"]: ?[''"]?(\w+)', 1)
        else given_list(mentions, getvariable('has_mentions'))
    end as mentions,
    given_list(urls, getvariable('has_urls')) as urls,
    quoted_post_id as linked_tweet_id
from marked
