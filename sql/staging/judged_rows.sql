-- One row per source record, with its keys parsed and its outcome: post, profile, non_post, filtered or rejected.
with complete as (
    select * from source_columns
    union all by name
    select * from source_rows
),

keyed as (
    select
        * exclude (platform, post_id, account_id),
        coalesce($platform, lower(tidy(platform)), 'other') as platform,
        optional_id(post_id) as post_id,
        clean_id(account_id) as account_id,
        parse_time(posted_at, $date_order) as stated_time,
        parse_boolean(is_repost) as repost_flag,
        parse_boolean(is_control) as control_flag
    from complete
),

judged as (
    select
        *,
        case
            when record_type = 'notice' then null
            when account_id is null or (platform != 'reddit' and is_null_word(account_id)) then 'no account id'
            when regexp_matches(account_id || platform, '[\x00-\x1f]') then 'control character in the account id'
            when record_type = 'profile' then null
            when tidy(posted_at) is null then 'no time'
            when stated_time is null then 'unreadable time: ' || posted_at[:60]
            when stated_time < timestamp '2005-01-01' then 'time before 2005: ' || posted_at[:60]
            when stated_time > $now then 'time in the future: ' || posted_at[:60]
            when repost_flag is null and optional_id(is_repost) is not null
                then 'is_repost is neither true nor false: ' || is_repost[:60]
            when control_flag is null and $is_control is not null then 'is_control is neither true nor false'
        end as reason
    from keyed
)

select
    *,
    case
        when record_type = 'notice' then 'non_post'
        when reason is not null then 'rejected'
        when
            $has_kept_accounts
            and lower(account_id) not in (select account from kept_accounts)
            and lower(coalesce(account_name, '')) not in (select account from kept_accounts)
            or lower(account_id) in (select account from excluded_accounts)
            or lower(account_name) in (select account from excluded_accounts)
            -- A hash of the id decides, so that every file of a campaign samples the same accounts.
            or $sample is not null and (md5_number($seed || ':' || account_id) >> 64)::double >= $sample * 2 ** 64
            then 'filtered'
        when record_type = 'profile' then 'profile'
        when
            control_flag != $is_control
            or stated_time < $since
            or stated_time::date > $until
            or len($subreddits) > 0 and not list_contains($subreddits, lower(coalesce(subreddit, '')))
            then 'filtered'
        else 'post'
    end as outcome
from judged
