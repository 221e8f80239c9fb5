-- One row per tweet, whether it stood alone or in a search response, and one per notice.
with tweets as (
    select * exclude (statuses) from records
    where coalesce(len(statuses), 0) = 0
    union all by name
    select
        line,
        unnest(status)
    from (select line, unnest(statuses) as status from records)
),

-- A retweet's own text is cut at 140 characters. The nested original has it whole, with the links.
contents as (
    select
        *,
        coalesce(
            original.extended_tweet.entities, original.entities, extended_tweet.entities, entities
        ) as whole_entities,
        coalesce(original.extended_tweet.full_text, original.full_text, original.text) as original_text
    from (select * rename (retweeted_status as original) from tweets)
)

select
    line,
    case when coalesce(id_str, id, full_text, text, created_at) is null then 'notice' end as record_type,
    coalesce(id_str, id) as post_id,
    edit_history.initial_tweet_id as first_post_id,
    coalesce("user".id_str, "user".id) as account_id,
    created_at as posted_at,
    coalesce(
        concat('RT @', original.user.screen_name, ': ') || original_text,
        extended_tweet.full_text,
        full_text,
        text
    ) as text,
    (original is not null)::varchar as is_repost,
    coalesce(original.id_str, original.id) as reposted_post_id,
    coalesce(original.user.id_str, original.user.id) as reposted_account_id,
    in_reply_to_status_id_str as reply_to_post_id,
    in_reply_to_user_id_str as reply_to_account_id,
    quoted_status_id_str as quoted_post_id,
    source as client,
    lang as language,
    list_transform(whole_entities.hashtags, lambda tag: tag.text) as hashtags,
    case
        when whole_entities.user_mentions is not null
            then list_concat(
                if(reposted_account_id is null, [], [reposted_account_id]),
                list_transform(whole_entities.user_mentions, lambda mention: mention.id_str)
            )
    end as mentions,
    list_transform(whole_entities.urls, lambda link: coalesce(link.unwound.url, link.expanded_url, link.url)) as urls,
    coalesce(original.quoted_status_id_str, quoted_status_id_str) as linked_tweet_id,
    favorite_count as like_count,
    retweet_count as repost_count,
    "user".screen_name as account_name,
    "user".description as account_description,
    "user".lang as account_language,
    "user".created_at as account_created_at,
    "user".followers_count as follower_count,
    "user".friends_count as following_count
from contents
