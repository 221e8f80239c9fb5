"""Bluesky: the API's post views and feed items, alone or in pages, Jetstream's events, and minet's table."""

from io_pipeline.ingest.formats.declaration import Format, texts

_EMBEDDED = {"external": texts("uri")}
# The Python client writes its keys with underscores.
_RECORD = {
    **texts("text createdAt created_at"),
    "langs": ["varchar"],
    "tags": ["varchar"],
    "facets": [{"features": [texts("uri tag did")]}],
    "embed": _EMBEDDED | {"media": _EMBEDDED, "record": texts("uri") | {"record": texts("uri")}},
    "reply": {"parent": texts("uri")},
    "subject": texts("uri"),
}
_PROFILE = texts("did handle createdAt created_at")
_VIEW = texts("uri likeCount like_count repostCount repost_count") | {"author": _PROFILE, "record": _RECORD}

BLUESKY = Format(
    "Bluesky",
    "bluesky",
    ("uri author.did record.text", "post.uri post.author.did", "did time_us kind"),
    sql="bluesky",
    shape={
        **_VIEW,
        "post": _VIEW,
        "reason": texts("indexedAt indexed_at") | {"by": _PROFILE},
        "did": "varchar",
        "commit": texts("operation collection rkey") | {"record": _RECORD},
    },
    nested_in=("feed", "posts"),
)

MINET_BLUESKY = Format(
    "minet (Bluesky)",
    "bluesky",
    ("uri timestamp_utc user_did original_text",),
    {
        "post_id": "uri",
        "account_id": "user_did",
        "account_name": "user_handle",
        "account_created_at": "user_timestamp_utc",
        "posted_at": "timestamp_utc",
        "text": "original_text",
        "reply_to_post_id": "to_post_uri",
        "reply_to_account_id": "to_user_did",
        "quoted_post_id": "quoted_uri",
        "reposter": "repost_by_user_did",
        "reposter_name": "repost_by_user_handle",
        "reposted_at": "repost_timestamp_utc",
        "hashtags": "hashtags",
        "mentions": "mentioned_user_dids",
        "urls": "links",
        "like_count": "like_count",
        "repost_count": "repost_count",
    },
    sql="minet_bluesky",
)
