-- One row per made-up account and word of its sentences.
select node, 'word' as kind, text, null::varchar as month, count(*)::integer as uses
from (select node, unnest(word_terms(plain_text(sentence))) as text from sentences)
group by all
