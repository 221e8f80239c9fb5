-- One row per whole link.
with desktop_hosts as (
    select
        link_origins.*,
        coalesce(decoded_host, written_host) as full_host,
        regexp_matches(full_host, '\.[\pL\pM]{2,}$') as ends_in_letters,
        case
            -- These are sites of their own, as mobile.de is.
            when regexp_full_match(full_host, '(www\.)?(m|mobile|amp)\.((co|com|org|net)\.\w\w|\w+)')
                then regexp_replace(full_host, '^www\.', '')
            else regexp_replace(full_host, '^(?:www\.)?(?:(?:m|mobile|amp)\.)?(.+\.)', '\1')
        end as bare_host
    from link_origins
    left join decoded_hosts using (written_host)
),

hosts as (
    select
        *,
        case
            when bare_host in ('x.com', 'fxtwitter.com', 'vxtwitter.com', 'fixupx.com') then 'twitter.com'
            when bare_host = 'pic.x.com' then 'pic.twitter.com'
            when bare_host in ('youtu.be', 'youtube-nocookie.com') then 'youtube.com'
            when bare_host = 'telegram.me' then 't.me'
            when regexp_full_match(bare_host, 'redd\.it|(old|np|new|i|sh)\.reddit\.com') then 'reddit.com'
            when regexp_full_match(bare_host, '(web|touch|mbasic|\w\w-\w\w)\.facebook\.com') then 'facebook.com'
            else replace(bare_host, '.m.wikipedia.org', '.wikipedia.org')
        end as host
    from desktop_hosts
),

parts as (
    select
        link,
        whole,
        port,
        bare_host,
        host,
        split_part(substr(whole, length(origin) + 1), '#', 1) as address,
        rtrim(decode_escapes(split_part(address, '?', 1)), '/') as written_path,
        text_after(address, '?') as written_query,
        text_after(whole, '#') as fragment
    from cut_links
    inner join hosts using (origin)
    -- Without a scheme, `3.14` and `me@example.com` are not links.
    where
        (has_scheme or (ends_in_letters and not regexp_matches(whole, '^[^/]*@')))
        and not contains(fragment, e'\n')
),

identified as (
    select
        link,
        whole,
        host,
        port,
        case
            when host = 't.me' then regexp_replace(written_path, '^/s/', '/')
            when host = 'youtube.com' and written_path = '/embed/videoseries' then '/playlist'
            -- The AMP version of an article. /guitars/amp is a page of its own.
            when contains(written_path, 'amp')
                then regexp_replace(written_path, '(-[^/]*-[^/]*|\d{5}[^/]*)/amp$|\.amp(\.html)?$', '\1\2')
            else written_path
        end as path,
        case
            when bare_host = 'youtu.be' then regexp_extract(written_path, '^/([\w-]+)', 1)
            -- These two words are as long as a video's id.
            when host != 'youtube.com' or written_path in ('/embed/videoseries', '/embed/live_stream') then ''
            when written_path = '/watch' then regexp_extract(written_query, '(?:^|&)v=([\w-]+)', 1)
            else regexp_extract(written_path, '^/(?:shorts|embed|live|v)/([\w-]{11})$', 1)
        end as video,
        -- Archives hash the handle in a tweet's address, so only its id can match across sources.
        if(host = 'twitter.com', regexp_extract(written_path, '/status(?:es)?/(\d+)', 1), '') as tweet,
        case
            when bare_host = 'redd.it' then regexp_extract(written_path, '^/(\w+)$', 1)
            when host = 'reddit.com'
                then regexp_extract(written_path, '^(?:/(?:r|u|user)/[^/]+)?/(?:comments|gallery)/(\w+)', 1)
            else ''
        end as reddit_post,
        if(reddit_post = '', '', regexp_extract(written_path, '/comments/\w+/[^/]*/(\w+)$', 1)) as reddit_comment,
        case
            when written_query != ''
                then nullif(array_to_string(list_sort(list_filter(
                    string_split(decode_escapes(written_query), '&'),
                    lambda parameter: parameter != '' and not is_tracking_parameter(host, parameter)
                )), '&'), '')
        end as query,
        -- In a single-page site, the fragment chooses the page. Elsewhere it is a place in the page.
        case
            when fragment = '' then null
            when
                host in ('mega.nz', 'mega.co.nz', 'web.telegram.org')
                or regexp_matches(fragment, '^[!/@].|^[^=:]+[!/][^=]')
                then '#' || decode_escapes(fragment)
        end as route
    from parts
)

select
    link,
    whole,
    host,
    case
        when video != '' then 'youtube.com/watch?v=' || video
        when tweet != '' then 'twitter.com/i/status/' || tweet
        when reddit_post != '' then concat('reddit.com/comments/', reddit_post, '/_/' || nullif(reddit_comment, ''))
        else concat(host, port, path, '?' || query, route)
    end as url
from identified
where host != 't.co' or path != ''
union all
-- Anonymised data sets give a hash in place of each link.
select
    link,
    link as whole,
    null as host,
    link as url
from links
where regexp_full_match(link, '[A-Za-z0-9+/=_-]{16,}') and regexp_matches(link, '\d') and link not like '/r/%'
