-- One row per tweet.
select
    * exclude (text, hashtags, mentions, urls),
    -- The tool writes a quoted tweet into the text, where it would pass for words that its quoters had all copied.
    if(
        contains(text, '« ') and optional_id(quoted_post_id) is not null,
        regexp_replace(text, '(?s) ?« \w+: .* — https://(twitter|x)\.com/\S+ »', ''),
        text
    ) as text,
    given_list(hashtags, getvariable('has_hashtags')) as hashtags,
    given_list(mentions, getvariable('has_mentions')) as mentions,
    given_list(urls, getvariable('has_urls')) as urls,
    identifying(tidy(quoted_post_id)) as linked_tweet_id
from records
