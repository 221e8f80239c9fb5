-- One row per side and word: the words with the highest mean TF-IDF, with each account as a document.
with counts as (
    select
        platform,
        account_id,
        is_flagged,
        word,
        count(*) as uses
    from (select platform, account_id, unnest(words_in(plain_text(text))) as word from posts)
    inner join flags using (platform, account_id)
    anti join (
        select word from lexicon
        where is_stop_word or is_function_word
    ) using (word)
    where word not in ('@user', 'rt')
    group by all
),

weights as (
    select
        *,
        uses * (1 + ln((1 + (select count(*) from flags)) / (1 + count(*) over (partition by word)))) as weight
    from counts
),

normalised as (
    select
        is_flagged,
        word,
        weight / sqrt(sum(weight * weight) over (partition by platform, account_id)) as weight
    from weights
)

select
    is_flagged,
    word,
    round(sum(weight) / any_value(accounts), 9) as tf_idf,
    row_number() over (partition by is_flagged order by tf_idf desc, word asc) as rank
from normalised
inner join (
    select is_flagged, count(*) as accounts from flags
    group by all
) using (is_flagged)
group by is_flagged, word
qualify rank <= 15
order by is_flagged desc, rank asc
