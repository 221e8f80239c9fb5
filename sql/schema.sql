-- The columns of each stored table. A connection sees these empty tables until files are attached.

create table posts_cells (
    campaign varchar,
    month varchar,
    platform varchar,
    kind varchar,
    post_id varchar,
    account_id varchar,
    posted_at timestamp,
    time_precision varchar,
    text varchar,
    title varchar,
    is_repost boolean,
    reposted_post_id varchar,
    reposted_account_id varchar,
    reply_to_post_id varchar,
    reply_to_account_id varchar,
    quoted_post_id varchar,
    client varchar,
    language varchar,
    subreddit varchar,
    hashtags varchar[],
    mentions varchar[],
    like_count bigint,
    repost_count bigint,
    account_name varchar,
    account_description varchar,
    account_language varchar,
    account_created_at timestamp,
    follower_count bigint,
    following_count bigint,
    post_key ubigint,
    urls varchar[]
);

create table url_shares_cells (
    campaign varchar,
    month varchar,
    platform varchar,
    post_id varchar,
    account_id varchar,
    posted_at timestamp,
    time_precision varchar,
    url varchar,
    domain varchar,
    is_shortened boolean,
    post_key ubigint
);

create table account_activity_cells (
    campaign varchar,
    month varchar,
    platform varchar,
    account_id varchar,
    posts bigint,
    reposts bigint,
    url_shares bigint,
    first_posted_at timestamp,
    last_posted_at timestamp,
    follower_count bigint
);

create table rejected_rows (campaign varchar, file varchar, line bigint, reason varchar);

create table profiles (
    campaign varchar,
    platform varchar,
    account_id varchar,
    account_name varchar,
    account_description varchar,
    account_language varchar,
    account_created_at timestamp,
    follower_count bigint,
    following_count bigint
);

create table shared_accounts (platform varchar, account_id varchar, campaign varchar);

create table origins (post_key ubigint, posted_at timestamp, dump varchar);

create table link_expansions (short_url varchar, expanded_url varchar);

-- The accounts are `campaign, platform, account id`, joined by the unit separator.
create table histogram_cells (month varchar, lead_node varchar, lag_node varchar, tau smallint, n bigint);

create table censored_edges (
    platform_a varchar, account_a varchar, platform_b varchar, account_b varchar, co_urls bigint
);

create table metrics (
    run_id varchar,
    study varchar,
    task varchar,
    variant varchar,
    model varchar,
    train_on varchar,
    test_on varchar,
    month varchar,
    seed integer,
    split varchar,
    metric varchar,
    value double,
    is_headline boolean
);

-- What a reader may yield. Values are text as the source wrote it, and a reader leaves out what it lacks.
create table source_columns (
    line bigint,
    record_type varchar,
    -- Why the reader rejects the record.
    fault varchar,
    platform varchar,
    kind varchar,
    post_id varchar,
    account_id varchar,
    posted_at varchar,
    text varchar,
    title varchar,
    is_repost varchar,
    reposted_post_id varchar,
    reposted_account_id varchar,
    reply_to_post_id varchar,
    reply_to_account_id varchar,
    quoted_post_id varchar,
    client varchar,
    language varchar,
    subreddit varchar,
    hashtags varchar[],
    mentions varchar[],
    urls varchar[],
    like_count varchar,
    repost_count varchar,
    account_name varchar,
    account_description varchar,
    account_language varchar,
    account_created_at varchar,
    follower_count varchar,
    following_count varchar,
    is_control varchar,
    time_of_day varchar,
    utc_offset varchar,
    -- A quoted tweet that may be missing from `urls`. API v2 has it there, so all sources must.
    linked_tweet_id varchar,
    -- Of a post that was edited, and so has a new id.
    first_post_id varchar
);

create table account_scores (
    campaign varchar,
    platform varchar,
    account_id varchar,
    account_name varchar,
    rank bigint,
    score double,
    flagged boolean,
    method varchar,
    p_value double,
    withheld varchar,
    known_as varchar,
    posts bigint,
    cluster bigint,
    is_coordinated boolean,
    coordination_score double,
    graph_score double,
    content_score double,
    accounts_score double,
    reasons varchar[],
    verdict varchar,
    suggested bigint
);

create table score_changes (
    campaign varchar,
    platform varchar,
    account_id varchar,
    change varchar,
    cluster bigint,
    previous_cluster bigint
);

create table account_ties (
    campaign varchar,
    platform_a varchar,
    account_a varchar,
    platform_b varchar,
    account_b varchar,
    within_seconds bigint,
    co_shares bigint,
    expected double,
    strength double
);

-- The reasons of the first account speak of these. They name the ones that are cited.
create table told_ties (
    campaign varchar,
    platform_a varchar,
    account_a varchar,
    platform_b varchar,
    account_b varchar,
    within_seconds bigint,
    co_shares bigint,
    expected double,
    strength double,
    is_cited boolean
);

create table cluster_reasons (
    campaign varchar,
    cluster bigint,
    ground varchar,
    accounts bigint,
    p_value double,
    platform varchar,
    account_id varchar,
    reason varchar
);

create table cluster_traces (
    campaign varchar, cluster bigint, trace varchar, accounts bigint, matches bigint, expected_matches double
);

create table cluster_content (
    campaign varchar,
    cluster bigint,
    kind varchar,
    rank bigint,
    item varchar,
    accounts bigint,
    posts bigint,
    other_accounts bigint,
    post_id varchar,
    text varchar
);

create table cluster_targets (
    campaign varchar,
    cluster bigint,
    relation varchar,
    rank bigint,
    platform varchar,
    name varchar,
    account_id varchar,
    is_member boolean,
    accounts bigint,
    reposts bigint,
    replies bigint,
    mentions bigint,
    post_id varchar,
    text varchar
);

create table cluster_acts (
    campaign varchar,
    cluster bigint,
    started_at timestamp,
    seconds bigint,
    kind varchar,
    accounts bigint,
    post_id varchar,
    text varchar,
    url varchar
);

create table cluster_days (
    campaign varchar, cluster bigint, day date, posts bigint, joint_acts bigint, accounts_created bigint
);

create table cluster_hours (
    campaign varchar, cluster bigint, weekday bigint, hour bigint, posts bigint, unclustered_posts bigint
);

create table cluster_links (
    campaign varchar,
    cluster bigint,
    platform varchar,
    account_id varchar,
    other_platform varchar,
    other_account_id varchar,
    things_in_common bigint
);

create table overt_clusters (campaign varchar, cluster bigint, looks_overt varchar);

create table burst_cells (campaign varchar, started_at timestamp, seconds bigint, accounts bigint, post_key ubigint);

create table paired_shares (
    campaign varchar,
    platform varchar,
    account_id varchar,
    post_key ubigint,
    posted_at timestamp,
    kind varchar,
    object_key ubigint,
    second bigint
);
