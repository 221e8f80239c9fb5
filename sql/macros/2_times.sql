-- Times as dumps and spreadsheets write them. Results are UTC.

-- 1/2/2017 and 01.02.17: dates that could be day-first or month-first.
create macro has_two_orders(raw) as regexp_matches(raw, '^\s*\d{1,2}[/.-]\d{1,2}[/.-](\d{4}|\d\d)(\D|$)');

create macro date_part_number(raw, place) as try_cast(regexp_extract_all(raw, '\d+')[place] as integer);

-- Seconds, milliseconds, microseconds or nanoseconds: from 2005 on, their sizes do not overlap.
-- A smaller number is no time since 1970, but a year or a 0 that fills a gap.
create macro from_epoch(number) as try(make_timestamp(1000000 * floor(
    number / case
        when number >= 1e17 then 1e9 when number >= 1e14 then 1e6 when number >= 1e11 then 1e3 when number >= 1e8 then 1
    end
)::bigint));

-- A spreadsheet's count of days, from 2004 to 2064.
create macro is_day_number(raw) as regexp_full_match(raw, '\s*(3[89]|[45]\d)\d{3}([.,]\d+)?\s*');

create macro from_day_number(days) as timestamp '1899-12-30' + to_seconds(round(days * 86400));

create macro parse_date(raw, date_order) as case
    when is_day_number(raw) then from_day_number(try_cast(raw as double))
    when not has_two_orders(raw)
        then try_strptime(
            regexp_replace(
                regexp_replace(raw, '^[A-Za-z]+day,? |^(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? ', ''),
                '[\s,./-]+', ' ', 'g'
            ),
            ['%Y %m %d', '%d %b %y', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y']
        )
    when date_order = 'day-first'
        then try_strptime(regexp_replace(raw, '\D', ' ', 'g'), ['%d %m %y', '%d %m %Y'])
    when date_order = 'month-first' or date_part_number(raw, 1) = date_part_number(raw, 2)
        then try_strptime(regexp_replace(raw, '\D', ' ', 'g'), ['%m %d %y', '%m %d %Y'])
end;

create macro split_time(raw) as regexp_extract(
    regexp_replace(tidy(raw), '[\s\x{a0}\x{202f}]+', ' ', 'g'),
    '(?i)^([^:]*?\d)(?:(?:T|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([AP]M)?'
    || ' ?(?:Z|UTC|GMT)? ?(?:([+-])(\d\d?):?(\d\d)?(?: \(?[A-Z ]+\)?)?)?)?$',
    ['day', 'hours', 'minutes', 'seconds', 'half', 'zone_sign', 'zone_hours', 'zone_minutes']
);

create macro or_zero(digits) as ('0' || digits)::integer;

create macro join_time(parts, date_order) as try(
    parse_date(parts.day, date_order)::date + make_time(
        case
            when parts.half = '' or or_zero(parts.hours) > 12 then or_zero(parts.hours)
            else or_zero(parts.hours) % 12 + if(upper(parts.half) = 'PM', 12, 0)
        end,
        or_zero(parts.minutes),
        or_zero(parts.seconds)
    ) - to_minutes(
        if(parts.zone_sign = '-', -1, 1) * (60 * or_zero(parts.zone_hours) + or_zero(parts.zone_minutes))
    )
);

-- A time without a zone is taken for UTC, and one with a zone's name is unreadable: in_zone goes on from here.
-- The common spellings come first, as they need no taking apart.
create macro parse_time(raw, date_order) as case
    when raw is null then null::timestamp
    when regexp_full_match(raw, '\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:\d\d)?)?)?')
        then date_trunc('second', make_timestamp(epoch_us(try_cast(raw as timestamptz))))
    when regexp_full_match(raw, '1\d{9}(\.0)?') then make_timestamp(left(raw, 10)::bigint * 1000000)
    when is_day_number(raw) then from_day_number(try_cast(replace(raw, ',', '.') as double))
    when regexp_full_match(raw, '\s*(\d+([.,]\d+)?|\d[.,]\d{9,}[eE]\+?\d+)\s*')
        then from_epoch(try_cast(replace(raw, ',', '.') as double))
    when regexp_full_match(raw, '\s*\w{3} \w{3} \d\d \d\d:\d\d:\d\d [+-]\d{4} \d{4}\s*')
        then make_timestamp(epoch_us(try_strptime(raw, '%a %b %d %H:%M:%S %z %Y')))
    else list_transform([split_time(raw)], lambda parts: join_time(parts, date_order))[1]
end;

create macro stated_precision(raw) as case
    when is_day_number(raw) then if(regexp_matches(raw, '[.,]0*[1-9]'), 'second', 'day')
    when
        regexp_matches(raw, '(^|[ T])\d{1,2}:\d\d:\d\d|^\s*[\d.,]{9,}([eE]\+?\d+)?\s*$')
        and not regexp_full_match(raw, '\s*\d+\.\d+\.\d+\s*')
        then 'second'
    when contains(raw, ':') then 'minute'
    else 'day'
end;

-- A date, with a time of day from another column. A spreadsheet gives that as a part of a day.
create macro with_time_of_day(day, clock) as case
    when clock is null then day
    when not regexp_full_match(day, '[^:]+([T ]00?:00(:00)?)?') or regexp_matches(day, '\d{9}') then day
    when regexp_full_match(clock, '\s*(\d\d?:\d\d.*|0[.,]\d+\s*)')
        then concat(
            regexp_replace(tidy(day), '[T ]00?:00(:00)?$', ''),
            ' ',
            if(contains(clock, ':'), clock, from_day_number(replace(clock, ',', '.')::double)::time::varchar)
        )
    else day
end;

-- CEST in `10:00:05 CEST`, or in `Sat Apr 24 10:00:05 CEST 2021`.
create macro zone_name_in(raw) as case
    when raw[-1] > '9' or raw[1] > '9' or raw[-1] = ' ' or raw[-1] = ')'
        then
            nullif(
                regexp_extract(raw, '\s\d\d?:\d\d[\d:.]*(?:\s?[AaPp][Mm])?\s?\(?([A-Z]{3,5})\)?(?: \d{4})?\s*$', 1), ''
            )
end;

create macro without_zone_name(raw) as case
    when regexp_matches(raw, ' \d{4}\s*$') then regexp_replace(raw, ' [A-Z]{3,5} (\d{4}\s*)$', ' +0000 \1')
    else regexp_replace(raw, '\s?\(?[A-Z]{3,5}\)?\s*$', '')
end;

create macro names_no_zone(raw) as (
    stated_precision(raw) != 'day'
    and (is_day_number(raw) or regexp_matches(raw, '(?i)(\d[T ,]|at ) ?\d\d?:\d\d(:\d\d([.,]\d+)?)?(\PL?[AP]M)?\s*$'))
);

-- +05:30, +0530, UTC+2 or -4 as minutes ahead of UTC. 530 is none, as it could be hours and minutes, or minutes.
create macro offset_minutes(zone) as case
    when regexp_full_match(zone, '(UTC|GMT)?[+-]?(0?\d:|0\d|1[0-4]:?)[0-5]\d(:00)?')
        then if(contains(zone, '-'), -1, 1) * (
            60 * regexp_extract(zone, '(\d\d?):?\d\d', 1)::integer + regexp_extract(zone, '\d\d?:?(\d\d)', 1)::integer
        )
    when regexp_full_match(zone, '(UTC|GMT)?[+-]?(0?\d|1[0-4])(\.(0|5|75))?')
        then (60 * ltrim(zone, 'UTCGM')::double)::integer
end;

-- `zone` is an offset, or one of `places` such as Europe/Berlin.
create macro in_zone(local_time, zone, places) as coalesce(
    local_time - to_minutes(offset_minutes(zone)),
    case when list_contains(places, zone) then make_timestamp(epoch_us(timezone(zone, local_time))) end
);

-- Since November 2010, a tweet's id holds its time in milliseconds above the lowest 22 bits.
create macro snowflake_time(id) as case
    when regexp_full_match(id, '\d{12,19}')
        then make_timestamp(((try_cast(id as bigint) >> 22) + 1288834974657) // 1000 * 1000000)
end;
