-- One row per post that its account wrote, with its wording.
select
    post,
    wording_of(text) as wording
from numbered_posts
where not is_repost and text is not null
