-- One row per post and thing that it pushes. A copied text or a repost is named by its key.
with own_posts as not materialized (
    select posts.*, node, cluster from posts
    inner join people using (platform, account_id)
),

-- Unbroken runs of words. A link, tag, number or mark ends one.
clauses as not materialized (
    select
        cluster,
        node,
        post_key,
        unnest(regexp_extract_all(
            regexp_replace(lower(unescaped(coalesce(title, text))), 'https?://\S*|[@#$][\pL\pN\pM_+/=]+', '.', 'g'),
            '\pL[\pL\pM''’]*(?: \pL[\pL\pM''’]*)*'
        )) as clause
    from own_posts
    where is_repost is not true and not is_platform_notice(coalesce(title, text))
)

select
    cluster,
    node,
    post_key,
    if(getvariable('trace_names')[trace] = 'text', 'text', 'repost') as kind,
    item::varchar as item
from traces
inner join traced_posts using (node, post)
inner join people using (node)
where getvariable('trace_names')[trace] in ('text', 'repost')
union all
select cluster, node, post_key, 'link' as kind, url as item from url_shares
inner join people using (platform, account_id)
union all
select cluster, node, post_key, 'site' as kind, domain as item from url_shares
inner join people using (platform, account_id)
-- A link to the platform's own site is a quoted post or a picture.
where not is_shortened and domain != platform || '.com'
union all
select cluster, node, post_key, 'hashtag' as kind, lower(unnest(hashtags)) as item from own_posts
union all
select cluster, node, post_key, 'subreddit' as kind, lower(subreddit) as item from own_posts
union all
select cluster, node, post_key, 'client' as kind, client as item from own_posts
union all
-- Three words in a row. In a script without spaces, what stands between two spaces is a phrase already.
select
    cluster,
    node,
    post_key,
    'phrase' as kind,
    unnest(if(
        is_unspaced,
        list_filter(words, lambda word: length(word) >= 6),
        list_transform(range(1, len(words) - 1), lambda n: concat_ws(' ', words[n], words[n + 1], words[n + 2]))
    )) as item
from (select *, string_split(clause, ' ') as words, lacks_spaces(clause) as is_unspaced from clauses)
