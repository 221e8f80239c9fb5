-- One row per record of a table whose columns have been given our names.
select
    * exclude (hashtags, mentions, urls),
    case when getvariable('has_hashtags') or hashtags is not null then as_list(hashtags) end as hashtags,
    case when getvariable('has_mentions') or mentions is not null then as_list(mentions) end as mentions,
    case when getvariable('has_urls') or urls is not null then as_list(urls) end as urls
from records
