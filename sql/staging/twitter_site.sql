-- One row per tweet as X's site gets it, and one per other record, such as a cursor or an advertisement's frame.
with wrapped as (
    select
        line,
        data,
        case
            when legacy is not null
                then to_json(struct_pack(rest_id, source, legacy, core, "user", note_tweet, edit_control))
            else coalesce(
                tweet,
                data.tweet,
                data.tweetresult.result,
                content.itemcontent.tweet_results.result,
                item.itemcontent.tweet_results.result,
                entry.content.itemcontent.tweet_results.result
            )
        end as json
    from records
),

-- Zeeschuimer's `data` is parsed already. The rarer wrappings are parsed here.
unwrapped as (
    select
        line,
        if(json is null, data, from_json(coalesce(json -> 'tweet', json), getvariable('inner_shape'))) as tweet
    from wrapped
),

tweets as (select line, unnest(tweet) from unwrapped),

with_originals as (
    select
        *,
        legacy.retweeted_status_result.result as retweeted, -- noqa: RF01
        from_json(coalesce(retweeted -> 'tweet', retweeted), getvariable('inner_shape')) as original,
        core.user_results.result as author -- noqa: RF01
    from tweets
),

noted as (
    select
        *,
        note_tweet.note_tweet_results.result as note,
        original.note_tweet.note_tweet_results.result as original_note,
        original.core.user_results.result as original_author
    from with_originals
),

-- A retweet's own text is cut short, and so is that of a long post, whose note has it whole.
contents as (
    select
        *,
        case
            when original.legacy is not null then coalesce(original_note.entity_set, original.legacy.entities)
            else coalesce(note.entity_set, legacy.entities)
        end as whole_entities,
        coalesce(
            concat('RT @', coalesce(original_author.core.screen_name, original_author.legacy.screen_name), ': ')
            || coalesce(original_note.text, original.legacy.full_text),
            note.text,
            legacy.full_text
        ) as text
    from noted
)

select
    line,
    case when legacy is null then 'notice' end as record_type,
    coalesce(rest_id, legacy.id_str) as post_id,
    edit_control.initial_tweet_id as first_post_id,
    coalesce(legacy.user_id_str, author.rest_id, "user".id_str) as account_id,
    legacy.created_at as posted_at,
    text,
    (retweeted is not null or legacy.retweeted_status_id_str is not null)::varchar as is_repost,
    coalesce(original.edit_control.initial_tweet_id, original.rest_id, legacy.retweeted_status_id_str)
        as reposted_post_id,
    coalesce(original.legacy.user_id_str, original_author.rest_id) as reposted_account_id,
    legacy.in_reply_to_status_id_str as reply_to_post_id,
    legacy.in_reply_to_user_id_str as reply_to_account_id,
    legacy.quoted_status_id_str as quoted_post_id,
    coalesce(source, legacy.source) as client,
    legacy.lang as language,
    list_transform(whole_entities.hashtags, lambda tag: tag.text) as hashtags,
    list_concat(
        if(reposted_account_id is null, [], [reposted_account_id]),
        list_transform(whole_entities.user_mentions, lambda mention: mention.id_str)
    ) as mentions,
    -- The site leaves out an empty list. The text's t.co link is then a picture's.
    coalesce(list_transform(whole_entities.urls, lambda link: coalesce(link.expanded_url, link.url)), []) as urls,
    coalesce(original.legacy.quoted_status_id_str, legacy.quoted_status_id_str) as linked_tweet_id,
    legacy.favorite_count as like_count,
    legacy.retweet_count as repost_count,
    coalesce(author.core.screen_name, author.legacy.screen_name, "user".screen_name) as account_name,
    coalesce(author.profile_bio.description, author.legacy.description, "user".description) as account_description,
    coalesce(author.core.created_at, author.legacy.created_at, "user".created_at) as account_created_at,
    coalesce(author.relationship_counts.followers, author.legacy.followers_count, "user".followers_count)
        as follower_count,
    coalesce(author.relationship_counts.following, author.legacy.friends_count, "user".friends_count)
        as following_count
from contents
