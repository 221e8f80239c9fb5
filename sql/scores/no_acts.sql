-- The columns that a trace may give: an item, with the post or else the account that has it.
select
    null::tinyint as trace,
    null::integer as node,
    null::integer as post,
    null::ubigint as item,
    null::timestamp as published_at
where false
