-- One row per tweet. A retweet's own text is cut short, and the nested original has it whole, with the links.
with contents as (
    select
        *,
        if(original is null, links, original.links) as whole_links,
        coalesce(
            concat('RT @', original.user.username, ': ') || coalesce(original.rawcontent, original.content),
            rawcontent,
            content
        ) as text
    from (select * rename (retweetedtweet as original) from records)
)

select
    line,
    id as post_id,
    "user".id as account_id,
    date as posted_at,
    text,
    (original is not null or starts_with(text, 'RT @'))::varchar as is_repost,
    original.id as reposted_post_id,
    original.user.id as reposted_account_id,
    inreplytotweetid as reply_to_post_id,
    inreplytouser.id as reply_to_account_id,
    quotedtweet.id as quoted_post_id,
    sourcelabel as client,
    lang as language,
    coalesce(original.hashtags, hashtags) as hashtags,
    list_transform(
        if(original is null, mentionedusers, list_prepend({ 'id': original.user.id }, original.mentionedusers)),
        lambda mentioned: mentioned.id
    ) as mentions,
    coalesce(list_transform(whole_links, lambda link: link.url), original.outlinks, outlinks, []) as urls,
    coalesce(original.quotedtweet.id, quotedtweet.id) as linked_tweet_id,
    likecount as like_count,
    retweetcount as repost_count,
    "user".username as account_name,
    coalesce("user".rawdescription, "user".description) as account_description,
    "user".created as account_created_at,
    "user".followerscount as follower_count,
    "user".friendscount as following_count
from contents
