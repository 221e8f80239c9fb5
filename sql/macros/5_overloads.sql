-- A list of text, from a column that holds either lists or their spellings.
create macro as_list(raw varchar[]) as list_filter(coalesce(raw, []), lambda item: item is not null), -- noqa: PRS
(raw varchar) as parse_list(raw);

-- Null where the file lacks the column, so that the items are then taken from the text.
create macro given_list(raw, has_column) as case when has_column or raw is not null then as_list(raw) end;
