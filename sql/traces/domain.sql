-- One row per post and site that it links to. A shortener's site is unknown.
select post, hash(domain) as item
from url_shares
inner join numbered_posts using (post_key)
where domain is not null and not is_shortened and not list_contains(getvariable('excluded_urls'), url)
