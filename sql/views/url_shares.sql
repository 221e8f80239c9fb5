-- One row per post and canonical URL. A post that several campaigns hold has the links of all its copies.
with repeats as materialized (select * from repeated_posts)

select * from url_shares_cells
anti join repeats using (post_key, posted_at)
union all
select distinct
    url_shares_cells.* replace (
        repeats.campaign as campaign, repeats.account_id as account_id, repeats.time_precision as time_precision
    )
from url_shares_cells
inner join repeats using (post_key, posted_at)
