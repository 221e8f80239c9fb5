-- For each wanted pair, its closest co-shares.
select * from co_shares
semi join wanted_pairs using (campaign, platform, account_id, other_platform, other_account_id)
qualify
    row_number() over (
        partition by campaign, platform, account_id, other_platform, other_account_id
        order by abs(gap_seconds), posted_at, post_id
    ) <= $limit
order by abs(gap_seconds), posted_at, post_id
