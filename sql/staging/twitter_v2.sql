-- One row per tweet, whether flattened, in a page or in a stream message, and one per record without any.
with pages as (
    select
        line,
        includes,
        from_json(if(starts_with(data, '['), data, '[' || data || ']'), getvariable('inner_shape')) as page
    from records
    where data is not null and data != '[]'
),

tweets as (
    select * exclude (data, includes) from records
    where data is null or data = '[]'
    union all by name
    select
        line,
        unnest(tweet)
    from (select line, unnest(page) as tweet from pages)
),

included_users as (
    select distinct on (line, included.id) *
    from (select line, unnest(includes.users) as included from pages)
),

included_tweets as (
    select distinct on (line, included.id) *
    from (select line, unnest(includes.tweets) as included from pages)
),

referring as (
    select
        *,
        list_filter(referenced_tweets, lambda other: other.type in ('retweeted', 'reposted'))[1] as retweeted
    from tweets
),

-- A retweet's own text is cut short. The original is nested when flattened, and else in `includes`.
joined as (
    select
        referring.*,
        coalesce(referring.author, included_users.included) as profile,
        coalesce(included_tweets.included, referring.retweeted) as original
    from referring
    left join included_users
        on referring.line = included_users.line and referring.author_id = included_users.included.id
    left join included_tweets
        on referring.line = included_tweets.line and referring.retweeted.id = included_tweets.included.id
),

contents as (
    select
        *,
        coalesce(original.note_tweet.text, original.text) as original_text,
        case
            when original.text is not null then coalesce(original.note_tweet.entities, original.entities)
            else coalesce(note_tweet.entities, entities)
        end as whole_entities
    from joined
)

select
    line,
    case when coalesce(id, text, created_at) is null then 'notice' end as record_type,
    id as post_id,
    edit_history_tweet_ids[1] as first_post_id,
    coalesce(author_id, profile.id) as account_id,
    -- created_at is only sent on request, but the id holds the time.
    coalesce(created_at, snowflake_time(id)::varchar) as posted_at,
    coalesce(regexp_extract(text, '^RT @\w+: ') || original_text, note_tweet.text, text) as text,
    (retweeted is not null or (referenced_tweets is null and starts_with(contents.text, 'RT @')))::varchar
        as is_repost,
    coalesce(original.edit_history_tweet_ids[1], retweeted.id) as reposted_post_id,
    original.author_id as reposted_account_id,
    list_filter(referenced_tweets, lambda other: other.type = 'replied_to')[1].id as reply_to_post_id,
    in_reply_to_user_id as reply_to_account_id,
    list_filter(referenced_tweets, lambda other: other.type = 'quoted')[1].id as quoted_post_id,
    source as client,
    lang as language,
    list_transform(whole_entities.hashtags, lambda tag: tag.tag) as hashtags,
    case
        when whole_entities.mentions is not null
            then list_concat(
                if(reposted_account_id is null, [], [reposted_account_id]),
                list_transform(whole_entities.mentions, lambda mention: coalesce(mention.id, mention.username))
            )
    end as mentions,
    -- Attached pictures and videos are listed as links, which no other format does.
    list_transform(
        list_filter(whole_entities.urls, lambda link: not coalesce(starts_with(link.display_url, 'pic.'), false)),
        lambda link: coalesce(link.unwound_url, link.expanded_url, link.url)
    ) as urls,
    public_metrics.like_count,
    coalesce(public_metrics.retweet_count, public_metrics.repost_count) as repost_count,
    profile.username as account_name,
    profile.description as account_description,
    profile.created_at as account_created_at,
    profile.public_metrics.followers_count as follower_count,
    profile.public_metrics.following_count
from contents
