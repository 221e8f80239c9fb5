-- One row per campaign, month and account: sums that add up over months, and the latest profile.
with texts as materialized (
    select
        row_number() over () as post,
        campaign,
        month,
        platform,
        account_id,
        plain_text(text) as plain
    from posts
    where account_id is not null and text is not null
),

uses as materialized (
    select
        post,
        unnest(tokens) as token,
        generate_subscripts(tokens, 1) as place
    from (select post, tokens_in(plain) as tokens from texts)
),

-- Most tokens recur, so each is taken apart once. A link is neither word nor punctuation.
tokens as materialized (
    select token, word_of(token) as stripped
    from (
        select distinct token from uses
        where not contains(token, '://')
    )
),

vocabulary as (
    select
        token,
        hash(word) as word_key,
        length(word)::integer as letters,
        if(
            regexp_full_match(token, '[A-Za-z0-9]+'), 0, characters_in(replace(token, '@user', ''), '\pP')
        )::integer as punctuation,
        case when word is not null then syllables_in(word)::integer end as syllables,
        word is not null and regexp_matches(token, '[.!?…。؟][''"’”)]*$') as ends_sentence,
        coalesce(is_stop_word, false) as is_stop_word,
        coalesce(is_function_word, false) as is_function_word
    from (select token, nullif(stripped, '') as word from tokens)
    left join lexicon using (word)
),

by_post as (
    select
        post,
        count(letters) as words,
        list_unique(list(if(letters is null, null, word_key))) as unique_words,
        sum(letters)::bigint as letters,
        sum(punctuation)::bigint as punctuation,
        sum(syllables)::bigint as syllables,
        sum(is_stop_word::integer)::bigint as stop_words,
        sum(is_function_word::integer)::bigint as function_words,
        -- The last word ends a sentence whatever follows it: its place comes out odd only if it has a mark.
        sum(ends_sentence::integer)::bigint + 1 - max(if(letters is null, null, 2 * place + ends_sentence::integer)) % 2
            as sentences
    from uses
    inner join vocabulary using (token)
    group by all
),

writing as (
    select
        campaign,
        month,
        platform,
        account_id,
        count(*) as texts,
        count(sentences) as worded_texts,
        sum(length(plain))::bigint as characters,
        coalesce(sum(columns(['words', 'unique_words', 'letters', 'punctuation', 'stop_words'])), 0)::bigint,
        coalesce(sum(columns(['function_words', 'sentences'])), 0)::bigint,
        -- In whole millionths, so that the sum does not depend on the order of the posts.
        sum(round(1e6 * reading_ease(by_post.words, by_post.sentences, syllables))::bigint)::bigint as reading_ease
    from texts
    left join by_post using (post)
    group by all
),

posting as (
    select
        campaign,
        month,
        platform,
        account_id,
        count(*) as posts,
        count(is_repost) as repost_marks,
        count(*) filter (is_repost) as reposts,
        sum(len(mentions))::bigint as mentions,
        histogram(case when time_precision != 'day' then hour(posted_at) end) as hours,
        max(posted_at) as last_posted_at,
        arg_max(
            columns([
                'account_description', 'account_language', 'account_created_at', 'follower_count', 'following_count'
            ]),
            epoch_ms(posted_at) * 1000 + (post_key % 1000000)::bigint
        )
    from posts
    where account_id is not null
    group by all
)

select * from posting
left join writing using (campaign, month, platform, account_id)
