-- One row per month in which several campaigns hold the same post.
select distinct month from repeated_posts
order by month
