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
        '(?i)^(utm_\w*|mtm_\w*|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid|igsh|mibextid'
        || '|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src|ref_url|__twitter_impression|__tn__|__(xts|cft)__[^=]*'
        || '|smid|smtyp|cmpid|ncid|ocid|mbid|ns_(campaign|mchannel|source|linkname|fee)|echobox|guccounter|guce_\w+'
        || '|at_(campaign|medium|custom\d)|wt\.mc_id|xtor|feedtype|feedname|fb_(action_ids|action_types|source)'
        || '|(php|asp|j)sess(ion)?id|amp_js_v|amp_gsa|usqp)(=|$)|^(amp(=|=1|=true)?|output(type)?=amp)$'
    )
    or (host = 'twitter.com' and regexp_matches(parameter, '^(s|t|lang)='))
    or (host in ('youtube.com', 'open.spotify.com') and regexp_matches(parameter, '^(si|feature)='))
    or (host = 'reddit.com' and regexp_matches(parameter, '^(ref|ref_source|share_id|st|sh|rdt)='))
    or (host = 'facebook.com' and regexp_matches(parameter, '^(_rdr|_rdc|fref|refid|sfnsn)(=|$)'))
    or (host = 'theguardian.com' and starts_with(parameter, 'CMP='))
    or (contains(host, '.blogspot.') and parameter in ('m=0', 'm=1'))
);

create macro text_after(text, mark) as if(contains(text, mark), substr(text, instr(text, mark) + 1), '');

-- A link's item among the traces, of which links are the first.
create macro link_item(url) as hash(1, hash(url));
