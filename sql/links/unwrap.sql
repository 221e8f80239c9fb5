-- Takes one redirector or AMP cache off each link. Only known ones count: elsewhere, a parameter that holds a link
-- may be what the page is about, as in an archive or a translation.
with suspects as materialized (
    select link, regexp_replace(whole, '(?i)^(https?:)?(//)?(www\.|m\.|mobile\.)?', '') as address from unwrapped_links
    where
        contains(whole, '/amp/')
        or contains(whole, '.ampproject.')
        or contains(whole, '?') and regexp_matches(whole, '(?i)[=?](https?(:|%3A)|www\.)|/redirect\?')
),

redirectors (pattern, parameter) as (
    values
        ('(lm?\.|web\.)?facebook\.com/(l\.php|flx/warn/?)|l\.(instagram|messenger|threads)\.(com|net)/(l\.php)?', 'u'),
        ('google\.(com?\.)?[a-z]{2,3}/url', '(?:q|url)'),
        ('(away\.)?vk\.(com|ru)/away(\.php)?', 'to'),
        ('(twitter|x)\.com/safety/unsafe_link_warning', 'unsafe_link'),
        ('youtube\.com/redirect', 'q'),
        ('go\.bsky\.app/redirect', 'u'),
        ('t\.umblr\.com/redirect', 'z'),
        ('out\.reddit\.com/\w*|t\.me/iv|bit(\.ly|ly\.com)/a/(warning|blocked)', 'url'),
        ('linkedin\.com/(redir/redirect|safety/go)/?|\w+\.safelinks\.protection\.outlook\.com/', 'url')
),

targets as (
    select
        link,
        try(url_decode(replace(regexp_extract(address, '[?&]' || parameter || '=([^&#]+)', 1), '+', '%2B'))) as target
    from suspects
    inner join redirectors on regexp_full_match(lower(split_part(address, '?', 1)), pattern)
    union all
    select
        link,
        regexp_extract(
            address, '(?i)^(?:google\.(?:com?\.)?[a-z]{2,3}/amp|[\w.-]*cdn\.ampproject\.org/[cvi])/(?:s/)?([^#]+)', 1
        ) as target
    from suspects
)

update unwrapped_links set whole = target from targets
where unwrapped_links.link = targets.link and regexp_matches(target, '^(https?://)?[^/\s]+\.[^/\s]')
