-- One row per repost of, or reply to, an account of the collection, and one for that account itself.
-- So accounts that boost each other have items in common.
with boosts as (
    select
        booster.node,
        boosted.node as boosted_node
    from numbered_posts as booster
    inner join nodes as boosted
        on booster.platform = boosted.platform and booster.boosted_account_id = boosted.account_id
    where booster.node != boosted.node
)

select node, hash(boosted_node) as item from boosts
union all
select distinct boosted_node as node, hash(boosted_node) as item from boosts
