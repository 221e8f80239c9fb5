-- One row per tweet. Its three columns of links go place by place, with gaps where the tool did not follow one.
with linked as (
    select
        *,
        list_zip(
            string_split_regex(followed_links, '; |;$|\|'),
            string_split_regex(expanded_links, '; |;$|\|'),
            string_split_regex(short_links, '; |;$|\|')
        ) as links
    from records
)

select
    * exclude (hashtags, mentions, links, short_links, expanded_links, followed_links),
    given_list(hashtags, getvariable('has_hashtags')) as hashtags,
    given_list(mentions, getvariable('has_mentions')) as mentions,
    case
        when coalesce(followed_links, expanded_links, short_links) is not null
            then list_transform(links, lambda link: coalesce(tidy(link[1]), tidy(link[2]), link[3]))
    end as urls,
    identifying(tidy(quoted_post_id)) as linked_tweet_id
from linked
