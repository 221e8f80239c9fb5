-- One row per share of an object that several accounts shared.
select
    $campaign as campaign,
    platform,
    account_id,
    post_key,
    posted_at,
    $kind_names[kind] as kind,
    object_key,
    second
from shared_objects
qualify count(*) over (partition by object_key) > 1
order by account_id
