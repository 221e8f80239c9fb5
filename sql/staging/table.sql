-- One row per record of a table whose columns have been given our names.
select
    * exclude (hashtags, mentions, urls),
    given_list(hashtags, getvariable('has_hashtags')) as hashtags,
    given_list(mentions, getvariable('has_mentions')) as mentions,
    given_list(urls, getvariable('has_urls')) as urls
from records
