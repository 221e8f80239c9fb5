-- One row per simulated post, before it is put into a format.
with described as (
    select
        people.* exclude (client, second_client, kind, is_camouflaged),
        drawn.* exclude (account),
        -- The last manner in world.py.
        manner = 4 as is_repost,
        getvariable('clients')[1 + if(dice < 0.85, client, second_client)] as client,
        upper(words[1]) || words[2:] || ['.', '.', '!', '?', ''][1 + (length(words) % 5)] as sentence
    from drawn
    inner join people using (account)
)

select
    * exclude (account, second, story, story_second, story_author, topic, domain, manner, words, dice),
    snowflake(second, (dice * 2 ** 40)::bigint) as post_id,
    make_timestamp(second * 1000000) as posted_at,
    case when is_repost or is_reply then snowflake(story_second, story) end as other_post_id,
    case when is_repost or is_reply then story_author::varchar end as other_account_id,
    concat(
        case
            when is_repost then 'RT @sim_' || story_author || ': ' when is_reply then '@sim_' || story_author || ' '
        end,
        sentence,
        ' #' || nullif(array_to_string(hashtags, ' #'), ''),
        case when link is not null then ' https://t.co/' || md5(link)[:10] end
    ) as text,
    getvariable('topics')[1 + topic] || '_' || story % 4 as subreddit,
    if(link is null, [], [link]) as urls,
    if(is_repost or is_reply, [story_author::varchar], []) as mentions,
    floor(-2 * ln(1 - dice))::integer as like_count
from described
order by second, account, dice
