-- One row per source record, with its keys parsed and its outcome: post, profile, non_post, filtered or rejected.
with zoned as (
    select
        *,
        parse_time(local_text, $date_order) as local_time,
        case
            -- A column of offsets settles a name that is ambiguous or unknown.
            when coalesce(zone_name, zone_column) is not null
                then coalesce(
                    $offsets[list_position($zone_names, zone_name)],
                    $offsets[list_position($zone_names, zone_column)],
                    zone_column,
                    zone_name
                )
            when $timezone::varchar is not null and names_no_zone(posted_at) then $timezone
        end as zone
    from written_times
),

keyed as (
    select
        * exclude (platform, post_id, account_id),
        coalesce($platform, lower(tidy(platform)), 'other') as platform,
        optional_id(post_id) as post_id,
        clean_id(account_id) as account_id,
        if(zone is null, local_time, in_zone(local_time, zone, string_split($places, ' '))) as stated_time,
        parse_boolean(is_repost) as repost_flag,
        parse_boolean(is_control) as control_flag
    from zoned
),

judged as (
    select
        *,
        case
            when record_type = 'notice' then null
            when fault is not null then fault
            when account_id is null or (platform != 'reddit' and is_null_word(account_id)) then 'no account id'
            when regexp_matches(account_id || platform, '[\x00-\x1f]') then 'control character in the account id'
            when
                starts_with(account_id, '{"') or starts_with(urls[1], '{')
                then 'a whole object in place of an id or link'
            when record_type = 'profile' then null
            when tidy(posted_at) is null then 'no time'
            when stated_time is null and local_time is not null then 'unknown time zone: ' || zone[:60]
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
