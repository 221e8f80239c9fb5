"""Reddit: Pushshift and its heirs, bulk-downloader-for-reddit, and the CSV files of PushshiftDumps."""

from dataclasses import replace

from io_pipeline.ingest.formats.declaration import Format

REDDIT = Format(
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
        "permalink": "permalink",
        "account_created_at": "author_created_utc",
        "is_self": "is_self",
        "subreddit": "subreddit.display_name_prefixed subreddit.display_name subreddit",
        "reply_to_post_id": "parent_id",
        "reposted_post_id": "crosspost_parent",
        "like_count": "score",
    },
    sql="reddit",
)

BULK_DOWNLOADER = replace(
    REDDIT,
    name="bulk-downloader-for-reddit",
    signatures=("author created_utc title comments", "author created_utc body replies"),
    nested_in=("comments", "replies"),
)

PUSHSHIFT_CSV = replace(
    REDDIT,
    name="PushshiftDumps CSV",
    signatures=("author created link body", "author created link title"),
    columns=REDDIT.columns | {"posted_at": "created", "permalink": "link", "selftext": "selftext text"},
    # Its filter_file.py writes no header.
    headers={
        rb"-?\d+,[\d-]{10},u/[^,]+,https://www\.reddit\.com/": b"score,created,author,link,body",
        rb"-?\d+,[\d-]{10},.+,u/[^,]+,https://www\.reddit\.com/": b"score,created,title,author,link,text",
    },
)

REDDIT_USERS = Format(
    "Reddit users",
    "reddit",
    ("name created_utc comment_karma",),
    {"account_id": "name", "account_name": "name", "account_created_at": "created_utc"},
    "users",
)
