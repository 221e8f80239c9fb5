-- One row per tweet. Entity columns hold JSON: lists of strings, or in older files lists of objects.
select
    * exclude (text, account_description, versions, hashtags, mentions, urls),
    -- twarc-csv writes a line break as a backslash and an n.
    replace(text, '\n', e'\n') as text,
    replace(account_description, '\n', e'\n') as account_description,
    (optional_id(reposted_post_id) is not null)::varchar as is_repost,
    nullif(regexp_extract(versions, '\d+'), '') as first_post_id,
    case
        when contains(hashtags, '{') then try(json_extract_string(hashtags, '$[*].tag'))
        when tidy(hashtags) is not null then parse_list(hashtags)
    end as hashtags,
    case
        when contains(mentions, '{') then try(json_extract_string(mentions, '$[*].username'))
        when tidy(mentions) is not null then parse_list(mentions)
    end as mentions,
    case
        when starts_with(urls, '[{')
            then list_transform(
                try(json_extract(urls, '$[*]')),
                lambda link: coalesce(link ->> 'unwound_url', link ->> 'expanded_url', link ->> 'url')
            )
        when tidy(urls) is not null then parse_list(urls)
    end as urls
from records
