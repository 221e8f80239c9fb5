-- One row per tweet. tcoN_step1 is where the text's Nth link led, when that is known.
with linked as (
    select
        *,
        links_in(text) as short_links,
        [tidy(first_link), tidy(second_link), tidy(third_link)] as targets
    from records
)

select
    * exclude (short_links, targets, first_link, second_link, third_link, post_type, is_repost),
    -- The files' retweet flag is also set on quotes.
    if(post_type = 'QUOTE_TWEET', 'false', is_repost) as is_repost,
    list_transform(
        range(1, greatest(3, len(short_links)) + 1), lambda place: coalesce(targets[place], short_links[place])
    ) as urls
from linked
