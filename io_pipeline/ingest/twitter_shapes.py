"""The fields that are read from the Twitter APIs' JSON, as DuckDB's `from_json` takes them."""

from typing import Any


def _texts(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), "varchar")


_V1_ENTITIES = {
    "hashtags": [_texts("text")],
    "user_mentions": [_texts("id_str")],
    "urls": [_texts("url expanded_url") | {"unwound": _texts("url")}],
}
_V1_CONTENT = _texts("id id_str text full_text") | {
    "entities": _V1_ENTITIES,
    "extended_tweet": _texts("full_text") | {"entities": _V1_ENTITIES},
}
_V1_TWEET = {
    **_V1_CONTENT,
    **_texts("created_at source lang favorite_count retweet_count"),
    **_texts("in_reply_to_status_id_str in_reply_to_user_id_str quoted_status_id_str"),
    "user": _texts("id id_str screen_name description lang created_at followers_count friends_count"),
    "retweeted_status": _V1_CONTENT | {"user": _texts("id id_str screen_name")},
}
V1_RECORD = _V1_TWEET | {"statuses": [_V1_TWEET]}

_V2_ENTITIES = {
    "hashtags": [_texts("tag")],
    "mentions": [_texts("id username")],
    "urls": [_texts("url expanded_url unwound_url display_url")],
}
_V2_USER = _texts("id username description created_at") | {"public_metrics": _texts("followers_count following_count")}
_V2_CONTENT = _texts("id type text author_id") | {
    "entities": _V2_ENTITIES,
    "note_tweet": _texts("text") | {"entities": _V2_ENTITIES},
}
_V2_TWEET = {
    **_V2_CONTENT,
    **_texts("created_at source lang in_reply_to_user_id"),
    "public_metrics": _texts("like_count retweet_count"),
    "referenced_tweets": [_V2_CONTENT],
    "author": _V2_USER,
}
V2_PAGE = [_V2_TWEET]
# `data` is a list in a page and an object in a stream, so it is parsed in a second step.
V2_RECORD = _V2_TWEET | {"data": "varchar", "includes": {"users": [_V2_USER], "tweets": [_V2_CONTENT]}}
