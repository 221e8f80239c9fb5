-- One row per comment or submission.
with marked as (
    select
        *,
        coalesce(title, '') != '' and coalesce(body, '') = '' as is_submission,
        regexp_replace(clean_id(post_id), '^t[13]_', '') as bare_id,
        case when selftext not in ('', '[deleted]', '[removed]') then selftext end as self_text
    from records
)

select
    line,
    bare_id as post_id,
    posted_at,
    like_count,
    reply_to_post_id,
    reposted_post_id,
    if(is_submission, 'submission', 'comment') as kind,
    -- Exports through the API leave a deleted author empty.
    coalesce(tidy(account_id), '[deleted]') as account_id,
    if(is_submission, title, null) as title,
    if(is_submission, concat_ws(e'\n\n', title, self_text), body) as text,
    (optional_id(reposted_post_id) is not null)::varchar as is_repost,
    regexp_replace(subreddit, '^/?r/', '') as subreddit,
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
