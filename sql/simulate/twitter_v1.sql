-- One row per tweet, as API v1.1 gives it.
with tweets as (
    select
        *,
        {
            'hashtags': list_transform(hashtags, lambda tag: { 'text': tag }),
            'urls': list_transform(urls, lambda link: { 'url': text[-23:], 'expanded_url': link }),
            'user_mentions': list_transform(if(is_reply, mentions, []), lambda id: { 'id_str': id })
        } as entities
    from simulated_posts
)

select
    twitter_time(posted_at) as created_at,
    post_id::bigint as id,
    post_id as id_str,
    text as full_text,
    '<a href="https://client.example" rel="nofollow">' || client || '</a>' as source,
    if(is_reply, other_post_id, null) as in_reply_to_status_id_str,
    if(is_reply, other_account_id, null) as in_reply_to_user_id_str,
    {
        'id_str': account_id,
        'screen_name': account_name,
        'description': account_description,
        'lang': 'en',
        'followers_count': follower_count,
        'friends_count': following_count,
        'created_at': twitter_time(account_created_at)
    } as "user",
    case
        when is_repost
            then {
                'id_str': other_post_id,
                'full_text': text[position(': ' in text) + 2:],
                'entities': entities,
                'user': { 'id_str': other_account_id, 'screen_name': 'sim_' || other_account_id }
            }
    end as retweeted_status,
    entities,
    like_count as favorite_count,
    0 as retweet_count,
    'en' as lang
from tweets
