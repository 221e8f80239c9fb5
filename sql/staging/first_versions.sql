-- An edit gives a post a new id and time. With those of its first version, the two are repeats of one post.
update judged_rows
set
    post_id = first_post_id,
    stated_time = coalesce(
        (
            select min(earlier.stated_time) from judged_rows as earlier
            where earlier.post_id = judged_rows.first_post_id
        ),
        snowflake_time(first_post_id),
        stated_time
    )
where first_post_id != post_id and outcome = 'post'
