-- The parts of a post's text.

create macro with_plain_breaks(text) as case
    when contains(text, e'\r') then replace(text, e'\r\n', e'\n')
    when text != '' then text
end;

create macro hashtags_in(text) as case
    when contains(text, '#') then regexp_extract_all(text, '(?:^|[^\w&/])#([\pL\pN\pM_\x{200c}]+)', 1)
    else []::varchar[]
end;

-- Archives put a long hash in place of a handle.
create macro mentions_in(text) as case
    when contains(text, '@') then regexp_extract_all(text, '(?:^|[^\w/])@([\w+]{30,}=|\w+)', 1)
    else []::varchar[]
end;

-- One token for every mention, so that a hashed handle is no longer or stranger than a real one.
create macro with_masked_mentions(text) as case
    when contains(text, '@') then regexp_replace(text, '(^|[^\w/])@([\w+/]{30,}=|\w+)', '\1@user', 'g')
    else text
end;

-- Some sources escape these and others do not, which would tell them apart.
create macro unescaped(text) as case
    when contains(text, '&') then replace(replace(replace(text, '&lt;', '<'), '&gt;', '>'), '&amp;', '&')
    else text
end;

create macro plain_text(text) as with_masked_mentions(coalesce(unescaped(text), ''));

create macro without_links(text) as case
    when contains(text, '://') then regexp_replace(text, '(?i)https?://\S*', '', 'g')
    else text
end;

create macro without_retweet_mark(text) as if(starts_with(text, 'RT @user: '), text[11:], text);

create macro tokens_in(text) as string_split(
    if(contains(text, e'\n') or contains(text, e'\t'), replace(replace(text, e'\n', ' '), e'\t', ' '), text), ' '
);

-- A token in lower case without the marks around it, or '' if it is a link or has no letter or digit.
-- Not null, as nullif would run the slowest step twice.
create macro word_of(token) as case
    when regexp_full_match(token, '[A-Za-z0-9]+') then lower(token)
    when contains(token, '://') then ''
    when contains(token, '@user') then '@user'
    else lower(replace(regexp_extract(token, '[\pL\pN](.*[\pL\pN\pM])?'), '’', ''''))
end;

create macro words_in(text) as list_filter(
    list_transform(tokens_in(text), lambda token: word_of(token)), lambda word: word != ''
);

create macro occurrences(text, mark) as (strlen(text) - strlen(replace(text, mark, ''))) // strlen(mark);

create macro characters_in(text, class) as length(regexp_replace(text, '[^' || class || ']+', '', 'g'));

-- Runs of vowels, without a silent final e, and at least one.
create macro syllables_in(word) as greatest(
    1, len(regexp_extract_all(word, '[aeiouy]+')) - regexp_matches(word, '([^aeiouyl]|[aeiouy]l)e$')::integer
);

-- Flesch's score, held to its scale of 0 to 100.
create macro reading_ease(words, sentences, syllables) as case
    when words > 0 then greatest(0, least(100, 206.835 - 1.015 * words / sentences - 84.6 * syllables / words))
end;

-- The letters of a text without the parts that a template fills in: links, names, tags and numbers.
create macro wording_of(text) as lower(regexp_replace(
    regexp_replace(plain_text(left(text, 400)), '(?i)https?://\S*|(^|\s)[@#$][\pL\pN\pM_]+', '', 'g'),
    '[^\pL\pM]+', '', 'g'
));

-- What a platform puts in place of a post that it has removed or withholds. Its account did not write that.
create macro is_platform_notice(text) as regexp_matches(
    text,
    '(?i)^\s*(RT @\S+ )?(\[ ?(deleted|removed)\b[^\]]*\]|@\S+ account (is temporarily unavailable|has been withheld)\b|'
    || 'this (tweet|post|account)( from @\S+)? (is unavailable|has been withheld|was deleted by the|violated the)\b)'
);

create macro lacks_spaces(text) as regexp_matches(text, '[\x{e00}-\x{10ff}\x{1780}-\x{17ff}\x{3000}-\x{9fff}]');

-- Scripts without spaces give whole phrases as words. Overlapping pieces of about a word's length stand in for those.
create macro pieces_of(word) as case
    when regexp_matches(word, '[\p{Han}\p{Hiragana}\p{Katakana}]')
        then list_transform(range(1, greatest(length(word), 2)), lambda first: word[first:first + 1])
    when regexp_matches(word, '[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]')
        then list_transform(range(1, greatest(length(word) - 2, 2)), lambda first: word[first:first + 3])
    else [word]
end;

create macro word_terms(plain) as list_distinct(case
    when lacks_spaces(plain) then flatten(list_transform(words_in(plain), lambda word: pieces_of(word)))
    else words_in(plain)
end);

-- No platform allows a longer post, and features take memory by the word. The mark also voids a link that is cut.
create macro within_limit(text) as if(strlen(text) > 50000 and length(text) > 50000, left(text, 50000) || '…', text);
