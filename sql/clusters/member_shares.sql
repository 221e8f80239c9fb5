-- One row per member's first share of something that another member of its cluster shared too.
select cluster, node, kind, object_key, post_key, second
from paired_shares
inner join people using (platform, account_id)
where cluster is not null
qualify count(*) over (partition by cluster, object_key) > 1
