"""Published data sets of known operations."""

from io_pipeline.ingest.formats.declaration import Format

_TAKEDOWN_PROFILE = {
    "account_id": "userid",
    "account_name": "user_screen_name",
    "account_description": "user_profile_description",
    "account_language": "account_language",
    "account_created_at": "account_creation_date",
    "follower_count": "follower_count",
    "following_count": "following_count",
}

TAKEDOWN = Format(
    "Twitter takedown",
    "twitter",
    ("tweetid userid tweet_time",),
    {
        **_TAKEDOWN_PROFILE,
        "post_id": "tweetid",
        "posted_at": "tweet_time",
        "text": "tweet_text",
        "is_repost": "is_retweet",
        "reposted_post_id": "retweet_tweetid",
        "reposted_account_id": "retweet_userid",
        "reply_to_post_id": "in_reply_to_tweetid",
        "reply_to_account_id": "in_reply_to_userid",
        "quoted_post_id": "quoted_tweet_tweetid",
        "client": "tweet_client_name",
        "language": "tweet_language",
        "hashtags": "hashtags",
        "mentions": "user_mentions",
        "urls": "urls",
        "like_count": "like_count",
        "repost_count": "retweet_count",
    },
    is_utc=True,
)

TAKEDOWN_USERS = Format(
    "Twitter takedown users", "twitter", ("userid account_creation_date",), _TAKEDOWN_PROFILE, "users", is_utc=True
)

FIVETHIRTYEIGHT = Format(
    "FiveThirtyEight IRA",
    "twitter",
    ("external_author_id author content publish_date",),
    {
        "post_id": "tweet_id",
        # Both id columns went through a spreadsheet, which rounded long ids.
        "account_id": "author",
        "account_name": "author",
        "posted_at": "publish_date",
        "text": "content",
        "language": "language",
        "is_repost": "retweet",
        "post_type": "post_type",
        "follower_count": "followers",
        "following_count": "following",
        "first_link": "tco1_step1",
        "second_link": "tco2_step1",
        "third_link": "tco3_step1",
    },
    sql="fivethirtyeight",
    date_order="month-first",
    is_utc=True,
)

SECKIN = Format(
    "Seckin et al.",
    "twitter",
    ("postid accountid post_time",),
    {
        "post_id": "postid",
        "account_id": "accountid",
        "posted_at": "post_time",
        "text": "post_text",
        "client": "application_name",
        "language": "post_language",
        "reply_to_post_id": "in_reply_to_postid",
        "reply_to_account_id": "in_reply_to_accountid",
        "account_description": "account_profile_description",
        "account_created_at": "account_creation_date",
        "follower_count": "follower_count",
        "following_count": "following_count",
        "is_repost": "is_repost",
        "reposted_account_id": "reposted_accountid",
        "reposted_post_id": "reposted_postid",
        "hashtags": "hashtags",
        "mentions": "account_mentions",
        "urls": "urls",
        "is_control": "is_control",
    },
    is_utc=True,
)
