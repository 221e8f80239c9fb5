"""The formats that are recognised, by their columns or keys, and what each calls our columns."""

from dataclasses import dataclass, field
from typing import Any

from io_pipeline.ingest.twitter_shapes import V1_RECORD, V2_RECORD

PROFILE_COLUMNS = (
    "account_name", "account_description", "account_language", "account_created_at",
    "follower_count", "following_count",
)  # fmt: skip
PLAIN_COLUMNS = (
    "account_id", "posted_at", "post_id", "text", "urls", "is_repost", "client", "platform", "kind", "title",
    "reposted_post_id", "reposted_account_id", "reply_to_post_id", "reply_to_account_id", "quoted_post_id",
    "language", "subreddit", "hashtags", "mentions", "like_count", "repost_count", "is_control",
    *PROFILE_COLUMNS,
)  # fmt: skip


@dataclass(frozen=True)
class Format:
    name: str
    platform: str | None
    # Any one of these sets of names identifies the format.
    signatures: tuple[str, ...]
    # Our name, and the format's names for it in order of preference.
    columns: dict[str, str] = field(default_factory=dict)
    sql: str = "table"
    # Nested JSON is read whole, in this shape.
    shape: dict[str, Any] | None = None
    date_order: str | None = None

    def matches(self, names: set[str]) -> bool:
        return any(names.issuperset(signature.split()) for signature in self.signatures)


PLAIN = Format("plain table", None, ("account_id posted_at",), {name: name for name in PLAIN_COLUMNS})

_TAKEDOWN_PROFILE = {
    "account_id": "userid",
    "account_name": "user_screen_name",
    "account_description": "user_profile_description",
    "account_language": "account_language",
    "account_created_at": "account_creation_date",
    "follower_count": "follower_count",
    "following_count": "following_count",
}

FORMATS = (
    Format(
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
    ),
    Format(
        "Reddit",
        "reddit",
        tuple(f"{who} created_utc {what}" for who in ("author.name", "author") for what in ("body", "title")),
        {
            "post_id": "id",
            "account_id": "author.name author",
            "posted_at": "created_utc",
            "body": "body",
            "title": "title",
            "selftext": "selftext",
            "url": "url",
            "is_self": "is_self",
            "subreddit": "subreddit.display_name_prefixed subreddit.display_name subreddit",
            "reply_to_post_id": "parent_id",
            "reposted_post_id": "crosspost_parent",
            "like_count": "score",
        },
        sql="reddit",
    ),
    Format(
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
    ),
    Format(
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
    ),
    Format(
        "coordination-network-toolkit",
        None,
        ("message_id user_id timestamp",),
        {
            "post_id": "message_id",
            "account_id": "user_id",
            "account_name": "username",
            "posted_at": "timestamp",
            "text": "message",
            "reposted_post_id": "repost_id",
            "reply_to_post_id": "reply_id",
            "hashtags": "hashtags",
            "mentions": "mentions",
            "urls": "urls",
        },
    ),
    Format(
        "Twitter API v1.1",
        "twitter",
        ("created_at user.id_str", "created_at user.id user.screen_name", "statuses", "delete.status", "limit.track"),
        sql="twitter_v1",
        shape=V1_RECORD,
    ),
    Format(
        "Twitter API v2",
        "twitter",
        ("id text author_id", "id text author.id", "data includes", "data.id data.text", "meta.result_count",
         "data __twarc"),
        sql="twitter_v2",
        shape=V2_RECORD,
    ),
    Format(
        "twarc-csv",
        "twitter",
        ("id text author_id created_at",),
        {
            "post_id": "id",
            "account_id": "author_id",
            "posted_at": "created_at",
            "text": "text",
            "client": "source",
            "language": "lang",
            "reposted_post_id": "referenced_tweets.retweeted.id",
            "reposted_account_id": "retweeted_user_id",
            "reply_to_post_id": "referenced_tweets.replied_to.id",
            "reply_to_account_id": "in_reply_to_user_id",
            "quoted_post_id": "referenced_tweets.quoted.id",
            "hashtags": "entities.hashtags",
            "mentions": "entities.mentions",
            "urls": "entities.urls",
            "like_count": "public_metrics.like_count",
            "repost_count": "public_metrics.retweet_count",
            "account_name": "author.username",
            "account_description": "author.description",
            "account_created_at": "author.created_at",
            "follower_count": "author.public_metrics.followers_count",
            "following_count": "author.public_metrics.following_count",
        },
        sql="twarc_csv",
    ),
)  # fmt: skip

USERS_FORMATS = (
    Format("Twitter takedown users", "twitter", ("userid account_creation_date",), _TAKEDOWN_PROFILE, "users"),
    Format(
        "Reddit users",
        "reddit",
        ("name created_utc comment_karma",),
        {"account_id": "name", "account_name": "name", "account_created_at": "created_utc"},
        "users",
    ),
)
