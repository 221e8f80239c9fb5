-- One row per cell that holds a post twice, or outside its month.
select
    campaign,
    month
from posts_cells
group by all
having
    count(distinct hash(post_key, posted_at)) != count(*)
    or strftime(min(posted_at), '%Y-%m') != month
    or strftime(max(posted_at), '%Y-%m') != month
