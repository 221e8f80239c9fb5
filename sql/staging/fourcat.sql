-- One row per post. `timestamp` is in the server's zone, so it counts only where there is no other time.
select
    * exclude (account_id, posted_at, epoch_seconds, hashtags, mentions, urls),
    -- 4CAT's anonymisation gives every author this name.
    nullif(coalesce(tidy(account_id), account_name), 'REDACTED') as account_id,
    coalesce(tidy(epoch_seconds), posted_at) as posted_at,
    given_list(hashtags, getvariable('has_hashtags')) as hashtags,
    given_list(mentions, getvariable('has_mentions')) as mentions,
    given_list(urls, getvariable('has_urls')) as urls,
    identifying(tidy(quoted_post_id)) as linked_tweet_id
from records
