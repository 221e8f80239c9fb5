-- One row per wanted account and tie: first those that its reasons name, and then the strongest.
with ends as (
    select
        * rename (
            platform_a as platform, account_a as account_id, platform_b as other_platform, account_b as other_account_id
        )
    from (
        from account_ties
        union all by name
        from told_ties
    )
    union all by name
    select
        * rename (
            platform_b as platform, account_b as account_id, platform_a as other_platform, account_a as other_account_id
        )
    from account_ties
)

select * replace (coalesce(is_cited, false) as is_cited) from ends
semi join wanted using (campaign, platform, account_id)
qualify
    row_number() over (
        partition by campaign, platform, account_id, other_platform, other_account_id
        order by ends.is_cited is true desc, strength desc, within_seconds asc
    ) = 1
order by is_cited desc, strength desc, other_account_id asc
