-- Finding links in text, and giving each link one identity.

-- In Markdown's [label](target), a label that looks like a link is not one.
create macro without_markdown(text) as case
    when contains(text, '](') or contains(text, '\')
        then regexp_replace(regexp_replace(text, '\[[^\[\]]*\]\(', ' (', 'g'), '\\([[:punct:]])', '\1', 'g')
    else text
end;

-- Brackets belong to a link only in pairs, and closing punctuation never does.
create macro links_in(text) as case
    when not (contains(text, '://') or contains(text, 'w.') or contains(text, 'W.')) then []::varchar[]
    when regexp_matches(text, '(?i)https?://|www\.')
        then list_transform(
            regexp_extract_all(
                without_markdown(text),
                '(?i)https?://t\.co/[a-z0-9]*(…|\.\.\.)?|(https?://|\bwww\.)'
                || '([^\s\x{a0}\x{200b}\x{3000}<>"“”«»()\[\]，。、！？（）]|\([^\s<>"()]*\)|\[\w*\])+'
            ),
            lambda link: case
                when link[-1] between 'a' and 'z' or link[-1] between '/' and '9' then link
                when regexp_matches(link, '//t\.co/\w{0,9}\.\.\.$') then link || '…'
                else regexp_replace(link, '(&gt;|&lt;|&quot;|[.,;:!?''’*~`|\\])+$', '')
            end
        )
    else []::varchar[]
end;

-- Escapes of reserved characters carry meaning, so only the others are decoded.
create macro decode_escapes(part) as case
    when contains(part, '%')
        then coalesce(
            try(url_decode(array_to_string(
                list_transform(
                    regexp_extract_all(part, '%[0-9a-fA-F]{2}|[^%]+|%'),
                    lambda piece: case
                        when regexp_full_match(piece, '(?i)%([01].|2[0356bf]|3[df])') then '%25' || upper(piece[2:])
                        when piece = '%' then '%25'
                        else piece
                    end
                ),
                ''
            ))),
            part
        )
    else part
end;

create macro is_tracking_parameter(host, parameter) as (
    regexp_matches(
        parameter,
        '(?i)^(utm_\w*|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid|igsh|mibextid'
        || '|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src|ref_url|__twitter_impression|__tn__|__xts__[^=]*'
        || '|smid|smtyp|cmpid|ncid|ocid|mbid|ns_(campaign|mchannel|source|linkname|fee)'
        || '|at_(campaign|medium|custom\d)|wt\.mc_id|xtor|feedtype|feedname)(=|$)'
    )
    or (host = 'twitter.com' and regexp_matches(parameter, '^(s|t|lang)='))
    or (host in ('youtube.com', 'open.spotify.com') and regexp_matches(parameter, '^(si|feature)='))
    or (host = 'reddit.com' and regexp_matches(parameter, '^(ref|ref_source|share_id|st|sh)='))
    or (host = 'theguardian.com' and starts_with(parameter, 'CMP='))
);

create macro text_after(text, mark) as if(contains(text, mark), substr(text, instr(text, mark) + 1), '');

-- One row per `link` of the named table that is a whole link: (link, host, url).
create macro canonical_urls(links) as table (
    with cut as materialized (
        select
            link,
            regexp_replace(tidy(link), '&(amp;)+', '&', 'g') as whole,
            regexp_extract(whole, '(?i)^(?:https?:)?(?://)?[^/?#]*') as origin
        from query_table(links)
        where not contains(link, '…')
    ),

    -- A pattern with groups is slow, and many links have one origin.
    origins as (
        select
            origin,
            regexp_extract(
                origin,
                '(?i)^(?:(https?):)?(?://)?(?:[^/@]*@)?'
                || '((?:[\pL\pN\pM_-]+\.)+[\pL\pN\pM-]+|localhost|\[[0-9a-f:]+\])\.?(?::(\d*))?$',
                ['scheme', 'host', 'port']
            ) as part
        from (select distinct origin from cut)
    ),

    hosts as (
        select
            origin,
            part,
            part.scheme != '' as has_scheme,
            regexp_matches(part.host, '\.\pL{2,}$') as ends_in_letters,
            regexp_replace(
                regexp_replace(lower(part.host), '^www\.(.+\.)', '\1'),
                '^(?:m|mobile|old|np|new)\.((?:twitter|x|youtube|facebook|reddit)\.com)$',
                '\1'
            ) as bare_host,
            case bare_host when 'x.com' then 'twitter.com' when 'youtu.be' then 'youtube.com' else bare_host end
                as host
        from origins
    ),

    parts as (
        select
            link,
            part,
            bare_host,
            host,
            split_part(substr(whole, length(origin) + 1), '#', 1) as address,
            rtrim(decode_escapes(split_part(address, '?', 1)), '/') as path,
            text_after(address, '?') as written_query,
            text_after(whole, '#') as fragment
        from cut
        inner join hosts using (origin)
        -- Without a scheme, `3.14` and `me@example.com` are not links.
        where
            (has_scheme or (ends_in_letters and not regexp_matches(link, '^[^/]*@')))
            and not contains(fragment, e'\n')
    ),

    identified as (
        select
            link,
            host,
            path,
            case
                when bare_host = 'youtu.be' then regexp_extract(path, '^/([\w-]+)', 1)
                when host != 'youtube.com' then ''
                when path = '/watch' then regexp_extract(written_query, '(?:^|&)v=([\w-]+)', 1)
                else regexp_extract(path, '^/(?:shorts|embed|live|v)/([\w-]{11})$', 1)
            end as video,
            -- Archives hash the handle in a tweet's address, so only its id can match across sources.
            if(host = 'twitter.com', regexp_extract(path, '/status(?:es)?/(\d+)', 1), '') as tweet,
            if(part.port in ('', '80', '443'), '', ':' || part.port) as port,
            case
                when written_query != ''
                    then nullif(array_to_string(list_sort(list_filter(
                        string_split(decode_escapes(written_query), '&'),
                        lambda parameter: parameter != '' and not is_tracking_parameter(host, parameter)
                    )), '&'), '')
            end as query,
            -- #! and #/ choose the page in a single-page site.
            if(regexp_matches(fragment, '^[!/].'), '#' || fragment, '') as route
        from parts
    )

    select
        link,
        host,
        case
            when video != '' then 'youtube.com/watch?v=' || video
            when tweet != '' then 'twitter.com/i/status/' || tweet
            else concat(host, port, path, '?' || query, route)
        end as url
    from identified
    where host != 't.co' or path != ''
    union all
    -- Anonymised data sets give a hash in place of each link.
    select
        link,
        null as host,
        link as url
    from query_table(links)
    where regexp_full_match(link, '[A-Za-z0-9+/=_-]{16,}') and regexp_matches(link, '\d') and link not like '/r/%'
);

-- A link's item among the traces, of which links are the first.
create macro link_item(url) as hash(1, hash(url));
