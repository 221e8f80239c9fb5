-- One row per staged row of the month that belongs to the campaign.
select *
from staged_posts
where not getvariable('has_sampled_authors') or (platform, account_id) in (
    select (platform, account_id) from sampled_authors
)
