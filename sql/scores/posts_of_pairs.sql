-- For each wanted pair, its closest co-shares. The slowest ties are within a day.
with pairs as materialized (select *, row_number() over () as pair from (select distinct * from wanted_pairs)),

first_shares as ( -- noqa: ST03
    select paired_shares.*, pair from paired_shares
    inner join pairs using (campaign, platform, account_id)
),

second_shares as ( -- noqa: ST03
    select paired_shares.*, pair from paired_shares
    inner join (select campaign, other_platform as platform, other_account_id as account_id, pair from pairs)
        using (campaign, platform, account_id)
)

select * replace (unescaped(text) as text, unescaped(other_text) as other_text)
from co_shares_between('first_shares', 'second_shares', 24 * 3600)
qualify
    row_number() over (
        partition by campaign, platform, account_id, other_platform, other_account_id
        order by abs(gap_seconds), posted_at, post_id
    ) <= $limit
order by abs(gap_seconds), posted_at, post_id
