-- One row per comment or submission.
with marked as (
    select
        *,
        coalesce(title, '') != '' and coalesce(body, '') = '' as is_submission,
        case
            when tidy(post_id) is not null then regexp_replace(clean_id(post_id), '^t[13]_', '')
            when is_submission then regexp_extract(permalink, '/comments/(\w+)', 1)
            else regexp_extract(permalink, '/comments/\w+/[^/]*/(\w+)', 1)
        end as bare_id,
        if(contains(account_id, '/'), regexp_replace(tidy(account_id), '^/?u/', ''), tidy(account_id)) as author,
        case when selftext not in ('', '[deleted]', '[removed]') then selftext end as self_text
    from records
)

select
    line,
    bare_id as post_id,
    posted_at,
    like_count,
    reply_to_post_id,
    account_created_at,
    regexp_replace(reposted_post_id, '^t3_', '') as reposted_post_id,
    if(is_submission, 'submission', 'comment') as kind,
    -- Exports through the API leave a deleted author empty, or write DELETED.
    coalesce(nullif(author, 'DELETED'), '[deleted]') as account_id,
    if(is_submission, title, null) as title,
    if(is_submission, concat_ws(e'\n\n', title, self_text), body) as text,
    (optional_id(reposted_post_id) is not null)::varchar as is_repost,
    coalesce(regexp_replace(subreddit, '^/?r/', ''), regexp_extract(permalink, '/r/([^/]+)', 1)) as subreddit,
    []::varchar[] as hashtags,
    []::varchar[] as mentions,
    case
        -- A self post's url is its own address.
        when is_submission and tidy(url) is not null and parse_boolean(is_self) is not true
            then list_prepend(
                if(starts_with(url, '/'), 'https://reddit.com' || url, url),
                links_in(concat_ws(' ', title, self_text))
            )
    end as urls
from marked
