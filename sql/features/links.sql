-- One row per distinct link, as written, in the posts.
select distinct unnest(urls) as link from posts
