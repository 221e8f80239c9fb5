-- One row per wanted account and tie, the strongest first.
with ends as (
    select
        * rename (
            platform_a as platform, account_a as account_id, platform_b as other_platform, account_b as other_account_id
        )
    from account_ties
    union all by name
    select
        * rename (
            platform_b as platform, account_b as account_id, platform_a as other_platform, account_a as other_account_id
        )
    from account_ties
)

select * from ends
semi join wanted using (campaign, platform, account_id)
qualify
    row_number() over (partition by campaign, platform, account_id order by strength desc, other_account_id asc)
    <= $limit
order by strength desc, other_account_id asc
