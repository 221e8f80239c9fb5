-- One row per cluster and account that it reposted, answered or named: the leading 100 of each relation.
-- It is `targeted` if they answer or name it over twice as often as they repost it, and else `amplified`.
-- Neither says what they think of it.
with parents as (
    select
        platform,
        -- Reddit numbers comments and submissions apart, and a reply says which it means.
        concat(case kind when 'comment' then 't1_' when 'submission' then 't3_' end, post_id) as reply_to_post_id,
        min(account_id) as parent_account_id
    from posts
    where post_id in (select regexp_replace(member_posts.reply_to_post_id, '^t[13]_', '') from member_posts)
    group by all
),

addressed as materialized (
    select
        member_posts.*,
        if(is_repost, 'repost', 'reply') as act,
        if(is_repost, reposted_account_id, coalesce(reply_to_account_id, parent_account_id)) as target_id,
        nullif(regexp_extract(text, if(is_repost, '^RT @([^\s:]+)', '^@([\w+/]{30,}=|\w+)'), 1), '') as written_name
    from member_posts
    left join parents using (platform, reply_to_post_id)
    where is_repost or coalesce(reply_to_account_id, reply_to_post_id) is not null
    union all by name
    select *, 'mention' as act, unnest(list_distinct(mentions_in(text))) as written_name from member_posts
    where not is_repost and coalesce(reply_to_account_id, reply_to_post_id) is null
),

-- A reply may begin with somebody else's name, so an id takes only the one that most of its posts agree on.
written_names as (
    select platform, target_id, min(written_name) as name from addressed
    where target_id != account_id
    group by platform, target_id, lower(written_name)
    qualify 2 * count(written_name) > sum(count(*)) over (partition by platform, target_id)
),

known_names as (select platform, account_id as target_id, account_name as name from people),

named as (
    select
        addressed.*,
        coalesce(known_names.name, written_names.name, if(target_id is null, written_name, target_id)) as name
    from addressed
    left join known_names using (platform, target_id)
    left join written_names using (platform, target_id)
    where target_id is distinct from account_id
),

counted as (
    select
        cluster,
        platform,
        min(name) as target_name,
        min(target_id) as target_id,
        count(*) filter (act = 'repost') as reposts,
        count(*) filter (act = 'reply') as replies,
        count(*) filter (act = 'mention') as mentions,
        if(2 * reposts >= replies + mentions, 'amplified', 'targeted') as relation,
        count(distinct node) filter (act = 'repost') as reposters,
        count(distinct node) filter (act != 'repost') as answerers,
        if(
            relation = 'amplified', min(post_key) filter (act = 'repost'), min(post_key) filter (act != 'repost')
        ) as post_key
    from named
    where name is not null
    group by cluster, platform, lower(name)
),

-- An account of the collection may be known by its name alone.
inside as (
    select platform, lower(account_name) as folded_name, min(account_id) as inside_id from people
    group by all
    having count(*) = 1
)

select
    counted.cluster,
    relation,
    row_number() over (
        partition by counted.cluster, relation
        order by if(relation = 'amplified', reposts, replies + mentions) desc, target_name asc, counted.platform asc
    ) as rank,
    counted.platform,
    target_name as name,
    coalesce(target_id, inside_id) as account_id,
    people.cluster is not distinct from counted.cluster as is_member,
    if(relation = 'amplified', reposters, answerers) as accounts,
    reposts,
    replies,
    mentions,
    post_id,
    text
from counted
inner join member_posts using (post_key)
left join inside on counted.platform = inside.platform and lower(target_name) = folded_name
left join people on counted.platform = people.platform and coalesce(target_id, inside_id) = people.account_id
qualify rank <= 100
order by counted.cluster, relation, rank
