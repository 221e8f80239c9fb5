-- One row per message, and one per other record, such as a chat, a contact or a notice that someone joined.
with parted as (
    select
        *,
        -- A text with links or styles is a list of strings and objects.
        case
            when starts_with(text, '["') or starts_with(text, '[{') then try(json_extract(text, '$[*]'))
        end as pieces,
        list_transform(
            pieces,
            lambda piece: if(
                starts_with(piece, '{'),
                from_json(piece, getvariable('inner_shape')),
                { 'type': 'plain', 'text': piece ->> '$', 'href': null }
            )
        ) as parts
    from records
)

select
    line,
    case when id is null or coalesce(date_unixtime, date) is null or type = 'service' then 'notice' end as record_type,
    case when container.id is null then 'the chat''s id does not come before its messages' end as fault,
    -- Each chat numbers its messages from 1.
    concat(container.id, '/', id) as post_id,
    coalesce(from_id, "from") as account_id,
    "from" as account_name,
    -- `date` is in the zone of the computer that exported it.
    coalesce(date_unixtime, date) as posted_at,
    coalesce(array_to_string(list_transform(parts, lambda part: part.text), ''), text) as text,
    (coalesce(forwarded_from, forwarded_from_id) is not null)::varchar as is_repost,
    coalesce(forwarded_from_id, forwarded_from) as reposted_account_id,
    coalesce(regexp_extract(reply_to_peer_id, '\d+'), container.id) || '/' || reply_to_message_id as reply_to_post_id,
    list_transform(
        list_filter(parts, lambda part: part.type in ('link', 'text_link')), lambda part: coalesce(part.href, part.text)
    ) as urls
from parted
