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
