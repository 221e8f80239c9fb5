-- Ids, counts, booleans and lists, as dumps and spreadsheets write them.

-- In this file and the next, a `case` starts with a cheap test that spares most rows the general rule.
create macro tidy(raw) as case
    when raw is null or raw = '' then null
    when raw >= '!' and raw < chr(160) and raw[-1] between '!' and '~' then raw
    else nullif(trim(raw, e' \t\r\n' || chr(160)), '')
end;

create macro is_null_word(raw) as lower(raw) in ('nan', 'null', 'none', 'na', 'n/a', '#n/a', '<na>', '\n');

-- `123.0` is how a column with gaps comes out of pandas. From 16 digits on, the `.0` marks lost digits.
-- 1.120000000000000123e+18 has lost nothing if it has a decimal for each power of ten.
create macro clean_id(raw) as case
    when
        contains(raw, '+')
        and regexp_full_match(tidy(raw), '[1-9][.,]\d+[eE]\+\d\d')
        and try_cast(tidy(raw)[-2:] as integer) = length(tidy(raw)) - 6
        then regexp_replace(tidy(raw)[:-5], '[.,]', '')
    when contains(raw, '.') then regexp_replace(tidy(raw), '^(\d{1,15})\.0+$', '\1')
    else tidy(raw)
end;

create macro optional_id(raw) as case
    when raw is null or raw = '' then null
    when strlen(raw) > 4 or not is_null_word(raw) then clean_id(raw)
end;

-- 8.36e+17, 836000000000000000, or a long number that went through a float.
create macro is_rounded_id(id) as regexp_full_match(
    id, '\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+|[1-9]\d{5,8}0{10}|\d{16,}\.0+'
);

-- An id, if it tells its post from others. With 15 digits left, a rounded one still does.
create macro identifying(id) as case
    when not is_rounded_id(id) or regexp_matches(id, '^\d[.,]\d{13}\d*[1-9]|^\d{14}\d*[1-9]\d*\.') then id
end;

-- A count is whole, so groups of three digits are thousands whatever separates them.
create macro parse_count(raw) as case
    when raw is null then null
    when strlen(raw) < 5 and not contains(raw, ',') then try_cast(raw as bigint)
    when regexp_full_match(raw, '\d{1,3}([,. ''\x{a0}\x{202f}]\d{3})+')
        then try_cast(regexp_replace(raw, '\D', '', 'g') as bigint)
    else coalesce(try_cast(raw as bigint), try_cast(replace(raw, ',', '.') as bigint))
end;

create macro parse_boolean(raw) as coalesce(
    try_cast(raw as boolean),
    case
        when raw is null then null
        when lower(tidy(raw)) in ('true', 'yes', 't', 'y', '1', '1.0', '1,0') then true
        when lower(tidy(raw)) in ('false', 'no', 'f', 'n', '0', '0.0', '0,0') then false
    end
);

-- Python's escapes are JSON's, apart from \', \xNN and \UNNNNNNNN.
create macro unescape(item) as array_to_string(
    list_transform(
        regexp_extract_all(item, '(?s)(\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\U[0-9a-fA-F]{8}|\\.|[^\\]+'),
        lambda piece: case
            when piece[1] != '\' then piece
            when piece[2] in ('x', 'U') then coalesce(try(chr(('0x' || piece[3:])::integer)), piece)
            else coalesce(try(json_extract_string('"' || piece || '"', '$')), piece[2:])
        end
    ),
    ''
);

-- A link may hold a comma or a bar, so there one counts only before a space or the start of another link.
create macro split_items(raw) as case
    when contains(raw, '/') and contains(raw, '.')
        then regexp_extract_all(
            regexp_replace(raw, '[,;|]+(?:\s|$|(https?://|www\.))|\|((?:[\w-]+\.)+[a-z]{2,}/)', ' \1\2', 'g'), '\S+'
        )
    else regexp_extract_all(raw, '[^\s,;|]+')
end;

-- ['a', "it's"], ["a","b"], [a, b], or bare items. No item of ours holds a space unquoted.
create macro parse_list(raw) as case
    when raw is null or raw in ('', '[]') or (strlen(raw) <= 4 and is_null_word(raw)) then []::varchar[]
    when regexp_full_match(raw, '\[''[^''\\]*''(, ''[^''\\]*'')*\]') then string_split(raw[3:-3], ''', ''')
    when regexp_full_match(raw, '\["[^"\\]*"(,"[^"\\]*")*\]') then string_split(raw[3:-3], '","')
    when regexp_full_match(raw, '\[[^\s''",]+(, [^\s''",]+)*\]') then string_split(raw[2:-2], ', ')
    when regexp_full_match(raw, '[^\s,;|\[]+') then [raw]
    when regexp_full_match(raw, '[^\s,;|\[/]+(,[^\s,;|/]+)+') then string_split(raw, ',')
    when regexp_matches(raw, '^\s*\[.*[''"].*\]\s*$', 's')
        then list_transform(
            regexp_extract_all(tidy(raw)[2:-2], '''([^''\\]|\\.)*''|"([^"\\]|\\.)*"|[^\s,]\S*'),
            lambda item: case
                when item[1] not in ('''', '"') then rtrim(item, ',')
                when contains(item, '\') then unescape(item[2:-2])
                else item[2:-2]
            end
        )
    else split_items(regexp_replace(raw, '(?s)^\s*\[(.*)\]\s*$', '\1'))
end;

create macro is_json_object(raw) as json_valid(raw) and regexp_matches(raw, '^\s*\{');

-- Several small files are read together. The higher bits of `line` then say which of them it is in.
create macro file_of(line) as line >> 40;

-- Only some of Bluesky's sources give a repost's own address, so all name it by who reposted what.
create macro repost_id_of(account_id, reposted_id) as concat(account_id, ' reposts ', reposted_id);
