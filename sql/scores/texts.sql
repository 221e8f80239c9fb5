-- One row per post that its account wrote and that is long enough for a copy to mean something.
-- Materialised, or the filter on their number would find the words a second time.
with written as materialized (
    select
        post_key,
        list_filter(words_in(plain_text(coalesce(title, text))), lambda word: word != '@user') as words
    from posts
    where account_id is not null and not coalesce(is_repost, false)
)

select
    post_key,
    list_transform(words, lambda word: hash(word)) as word_keys
from written
where len(words) >= 5
order by post_key
