-- One row per stored post that came from a dump which is gone, as that dump would be staged.
-- A month without origins has one dump.
select
    * exclude (campaign, month, post_key),
    post_key,
    hash(stored_posts) as row_hash,
    $source::integer as source
from stored_posts
where not exists (select 1 from origins) or post_key in (
    select post_key from origins
    where dump = $dump
)
