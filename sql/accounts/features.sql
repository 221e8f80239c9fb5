-- One row per account: Table IV's features, with languages still as text. What a source lacks is null.
with sums as (
    select
        platform,
        account_id,
        sum(columns(['posts', 'repost_marks', 'reposts', 'mentions', 'texts', 'worded_texts', 'characters'])),
        sum(columns(['words', 'unique_words', 'letters', 'punctuation', 'stop_words', 'function_words'])),
        sum(columns(['sentences', 'reading_ease'])),
        max(last_posted_at) as last_posted_at
    from account_habits
    group by all
),

hour_counts as (
    select
        platform,
        account_id,
        entry.key as hour,
        sum(entry.value) as posts
    from (select platform, account_id, unnest(map_entries(hours)) as entry from account_habits)
    group by all
),

by_hour as (
    select
        platform,
        account_id,
        map(list(hour), list(posts)) as hours,
        sum(posts) as timed_posts
    from hour_counts
    group by all
),

-- A users file was made at the takedown, after every post.
profile as (
    select
        platform,
        account_id,
        arg_max(
            columns([
                'account_description', 'account_language', 'account_created_at', 'follower_count', 'following_count'
            ]),
            (coalesce(last_posted_at, 'infinity'), campaign, follower_count)
        )
    from (
        select * from profiles
        union all by name
        select * from account_habits
    )
    group by all
),

sources as (
    select
        platform,
        account_id,
        count(distinct client) as no_of_sources,
        sum(posts * is_fake::integer) / sum(posts) as fraction_of_messages_by_fake_sources,
        sum(posts * is_regular::integer) / sum(posts) as fraction_of_messages_by_regular_sources
    from account_clients
    inner join clients using (client)
    group by all
)

select
    platform,
    account_id,
    memberships.campaign,
    posts as tweet_count,
    date_diff('second', profile.account_created_at, last_posted_at) / 86400 as account_age,
    profile.follower_count as followers,
    following_count as following,
    account_language as language,
    case
        when coalesce(account_description, profile.follower_count::varchar) is not null
            then length(plain_text(account_description))
    end as description_length,
    nullif(replace(without_links(plain_text(account_description)), '@user', ''), '') as description,
    case when platform != 'reddit' and (texts > 0 or mentions > 0) then mentions / posts end
        as cumulative_mentions_per_tweet,
    characters / texts as average_tweet_length,
    case when platform != 'reddit' and repost_marks > 0 then reposts / posts end as retweet_fraction,
    list_transform(range(24), lambda hour: coalesce(hours[hour], 0) / timed_posts) as hours,
    words / texts as average_tweet_word_count,
    unique_words / texts as average_tweet_unique_words,
    stop_words / texts as average_tweet_stopword_count,
    punctuation / texts as average_tweet_punctuation_count,
    letters / nullif(words, 0) as average_word_length,
    words / nullif(sentences, 0) as average_sentence_length,
    reading_ease / 1e6 / nullif(worded_texts, 0) as average_sentence_complexity,
    function_words / nullif(words - function_words, 0) as function_to_non_function_words_ratio,
    no_of_sources,
    fraction_of_messages_by_fake_sources,
    fraction_of_messages_by_regular_sources
from sums
inner join memberships using (platform, account_id)
inner join profile using (platform, account_id)
left join by_hour using (platform, account_id)
left join sources using (platform, account_id)
order by platform, account_id
