-- One row per post or repost, and one per other record, such as a like, a deletion or a page.
with unwrapped as (
    select
        line,
        reason,
        coalesce(post.record, record, commit.record) as content,
        coalesce(post.uri, uri, 'at://' || did || '/' || commit.collection || '/' || commit.rkey) as address,
        coalesce(reason.by, post.author, author) as profile,
        coalesce(reason.by.did, post.author.did, author.did, did) as account_id,
        coalesce(post.likecount, post.like_count, likecount, like_count) as like_count,
        coalesce(post.repostcount, post.repost_count, repostcount, repost_count) as repost_count
    from records
),

described as (
    select
        *,
        split_part(address, '/', 4) as collection,
        -- A feed shows a repost as the original with a reason, and Jetstream as a record that names the original.
        case
            when reason.by is not null then address
            when collection = 'app.bsky.feed.repost' then content.subject.uri
        end as reposted_post_id,
        reposted_post_id is not null as is_reposted,
        flatten(list_transform(content.facets, lambda facet: facet.features)) as features,
        coalesce(content.embed.record.uri, content.embed.record.record.uri) as embedded
    from unwrapped
)

select
    line,
    case when content is null or not (is_reposted or collection = 'app.bsky.feed.post') then 'notice' end
        as record_type,
    if(is_reposted, repost_id_of(account_id, reposted_post_id), address) as post_id,
    account_id,
    coalesce(reason.indexedat, reason.indexed_at, content.createdat, content.created_at) as posted_at,
    content.text,
    is_reposted::varchar as is_repost,
    reposted_post_id,
    split_part(reposted_post_id, '/', 3) as reposted_account_id,
    if(is_reposted, null, content.reply.parent.uri) as reply_to_post_id,
    split_part(reply_to_post_id, '/', 3) as reply_to_account_id,
    if(not is_reposted and contains(embedded, '/app.bsky.feed.post/'), embedded, null) as quoted_post_id,
    content.langs[1] as language,
    as_list(list_concat(list_transform(features, lambda feature: feature.tag), content.tags)) as hashtags,
    as_list(list_transform(features, lambda feature: feature.did)) as mentions,
    -- The text shows a link cut short, and a card's link may not be in it at all.
    list_concat(
        coalesce(list_transform(features, lambda feature: feature.uri), links_in(content.text)),
        [coalesce(content.embed.external.uri, content.embed.media.external.uri)]
    ) as urls,
    like_count,
    repost_count,
    profile.handle as account_name,
    coalesce(profile.createdat, profile.created_at) as account_created_at
from described
