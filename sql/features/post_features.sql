-- One row per post and URL, or per post without any: the features that need no training.
with texts as materialized (
    select
        posts.*,
        trim(without_retweet_mark(without_links(plain_text(coalesce(title, text))))) as plain,
        words_in(plain) as words
    from posts
    where account_id is not null
),

scored as (
    select
        post_key,
        posted_at,
        sum(greatest(valence, 0)::decimal(6, 2)) as positive,
        sum(greatest(-valence, 0)::decimal(6, 2)) as negative,
        list_sort(flatten(list(categories))) as categories
    from (select post_key, posted_at, unnest(words) as word from texts)
    inner join lexicon using (word)
    group by all
),

links as (
    select
        url,
        regexp_extract(url, '^[^/:?#]*') as url_host
    from (
        select distinct url from url_shares
        where domain is not null
    )
),

-- A list's entry covers its subdomains, and may be limited to a path.
suffixes as (
    select
        url_host,
        unnest(list_transform(range(1, len(labels) + 1), lambda first: array_to_string(labels[first:], '.'))) as host
    from (select distinct url_host, string_split(url_host, '.') as labels from links)
),

categorised as (
    select
        url,
        list_sort(list_distinct(list(category))) as categories
    from links
    inner join suffixes using (url_host)
    inner join domain_lists using (host)
    where path = '' or starts_with(url || '/', url_host || path || '/')
    group by all
),

shares as (
    select
        post_key,
        posted_at,
        url,
        count(*) over (partition by post_key, posted_at) as url_count,
        case when not coalesce(list_contains(categories, 'shortener'), false) then domain end as known_domain,
        if(known_domain is null, [], coalesce(categories, [])) as categories,
        if(known_domain is null, '', regexp_replace(url, '^[^/]*', '')) as path
    from url_shares
    left join categorised using (url)
)

select
    campaign,
    month,
    platform,
    kind,
    post_id,
    account_id,
    posted_at,
    post_key,
    language,
    account_created_at,
    url,
    known_domain as domain,
    coalesce(shares.categories, []) as domain_categories,
    lower(subreddit) as subreddit,
    plain as text,
    words,
    list_transform(hashtags, lambda tag: lower(tag)) as hashtags,
    list_transform(mentions, lambda name: lower(name)) as mentions,
    coalesce(scored.categories, []) as lexicon_categories,
    len(words)::float as word_count,
    length(plain)::float as character_count,
    (characters_in(plain, '\pL') / greatest(len(words), 1))::float as letters_per_word,
    (characters_in(plain, '\p{Lu}') / greatest(length(plain), 1))::float as upper_case_share,
    (len(regexp_extract_all(plain, '(^|\s)\p{Lu}')) / greatest(len(words), 1))::float as capitalised_word_share,
    (characters_in(plain, '\x{80}-\x{10ffff}') / greatest(length(plain), 1))::float as non_ascii_share,
    characters_in(plain, '0-9')::float as digit_count,
    occurrences(plain, '!')::float as exclamation_count,
    occurrences(plain, '?')::float as question_mark_count,
    occurrences(plain, ',')::float as comma_count,
    occurrences(plain, '.')::float as full_stop_count,
    (occurrences(plain, '"') + occurrences(plain, ''''))::float as straight_quote_count,
    characters_in(plain, '‘’“”')::float as curly_quote_count,
    (occurrences(plain, '(') + occurrences(plain, '['))::float as bracket_count,
    regexp_matches(plain, '^\p{Lu}')::float as starts_with_capital,
    ends_with(plain, '.')::float as ends_with_full_stop,
    coalesce(positive, 0)::float as positive_sentiment,
    coalesce(negative, 0)::float as negative_sentiment,
    coalesce(url_count, 0)::float as url_count,
    coalesce(len(regexp_extract_all(path, '[\pL\pN]+')), 0)::float as url_word_count,
    coalesce(length(path), 0)::float as url_path_length,
    coalesce(is_repost, false)::float as is_repost,
    (reply_to_post_id is not null or reply_to_account_id is not null)::float as is_reply,
    len(mentions)::float as mention_count,
    len(hashtags)::float as hashtag_count,
    case when time_precision != 'day' then hour(posted_at) + minute(posted_at) / 60 end::float as hour_of_day,
    isodow(posted_at)::float as day_of_week
from texts
left join scored using (post_key, posted_at)
left join shares using (post_key, posted_at)
