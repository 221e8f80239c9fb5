-- One row per post and link in it.
select post, hash(url) as item
from url_shares
inner join numbered_posts using (post_key)
where not list_contains(getvariable('excluded_urls'), url)
