-- One row per text that many of a collection's accounts posted within minutes.
select
    campaign,
    started_at,
    seconds,
    burst_cells.accounts,
    text
from burst_cells
inner join posts_cells using (campaign, post_key)
