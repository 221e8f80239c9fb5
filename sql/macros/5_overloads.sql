-- A list of text, from a column that holds either lists or their spellings.
create macro as_list(raw varchar[]) as list_filter(coalesce(raw, []), lambda item: item is not null), -- noqa: PRS
(raw varchar) as parse_list(raw);
