-- One row per ordered pair of posts by two accounts of a collection that pass on one object within so many seconds.
-- The named tables hold rows of paired_shares. Only those of one `pair` meet, which spares a viral link's millions.
create temp macro co_shares_between(ones, others, most_seconds) as table (
    with links as (
        select
            post_key,
            min(url) as url
        from url_shares_cells
        group by all
    )

    select
        mine.campaign,
        mine.platform,
        mine.account_id,
        theirs.platform as other_platform,
        theirs.account_id as other_account_id,
        mine.kind,
        theirs.second - mine.second as gap_seconds,
        mine.posted_at,
        theirs.posted_at as other_posted_at,
        my_post.post_id,
        their_post.post_id as other_post_id,
        my_post.text,
        their_post.text as other_text,
        coalesce(shared_link.url, links.url) as url
    from query_table(ones) as mine
    inner join query_table(others) as theirs
        on
            mine.pair = theirs.pair
            and mine.campaign = theirs.campaign
            and mine.object_key = theirs.object_key
            and abs(theirs.second - mine.second) <= most_seconds
            and (mine.platform, mine.account_id) != (theirs.platform, theirs.account_id)
    inner join posts_cells as my_post on mine.post_key = my_post.post_key and mine.campaign = my_post.campaign
    inner join posts_cells as their_post
        on theirs.post_key = their_post.post_key and theirs.campaign = their_post.campaign
    left join url_shares_cells as shared_link
        on
            mine.post_key = shared_link.post_key
            and mine.campaign = shared_link.campaign
            and mine.object_key = link_item(shared_link.url)
    left join links on mine.post_key = links.post_key
    -- Two posts may have their link and their text in common. Filters on these columns still reach the tables.
    qualify
        row_number() over (
            partition by
                mine.campaign, mine.platform, mine.account_id, theirs.platform, theirs.account_id,
                mine.post_key, theirs.post_key
            order by mine.kind = 'hashtag sequence', mine.kind, shared_link.url
        ) = 1
);
