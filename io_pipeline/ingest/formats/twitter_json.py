"""Tweets as JSON: from the APIs, from X's own site, and from scrapers."""

from io_pipeline.ingest.formats.declaration import Format, texts

_V1_ENTITIES = {
    "hashtags": [texts("text")],
    "user_mentions": [texts("id_str")],
    "urls": [texts("url expanded_url") | {"unwound": texts("url")}],
}
_V1_CONTENT = texts("id id_str text full_text quoted_status_id_str") | {
    "entities": _V1_ENTITIES,
    "extended_tweet": texts("full_text") | {"entities": _V1_ENTITIES},
}
_V1_TWEET = {
    **_V1_CONTENT,
    **texts("created_at source lang favorite_count retweet_count"),
    **texts("in_reply_to_status_id_str in_reply_to_user_id_str"),
    "edit_history": texts("initial_tweet_id"),
    "user": texts("id id_str screen_name description lang created_at followers_count friends_count"),
    "retweeted_status": _V1_CONTENT | {"user": texts("id id_str screen_name")},
}
V1 = Format(
    "Twitter API v1.1",
    "twitter",
    ("created_at user.id_str", "created_at user.id user.screen_name", "statuses", "delete.status", "limit.track"),
    sql="twitter_v1",
    shape=_V1_TWEET | {"statuses": [_V1_TWEET]},
    is_paged=True,
)

_V2_ENTITIES = {
    "hashtags": [texts("tag")],
    "mentions": [texts("id username")],
    "urls": [texts("url expanded_url unwound_url display_url")],
}
_V2_NOTE = texts("text") | {"entities": _V2_ENTITIES}
_V2_USER = texts("id username description created_at") | {"public_metrics": texts("followers_count following_count")}
_V2_CONTENT = texts("id type text author_id") | {
    "entities": _V2_ENTITIES,
    "note_tweet": _V2_NOTE,
    "edit_history_tweet_ids": ["varchar"],
}
_V2_TWEET = {
    **_V2_CONTENT,
    **texts("created_at source lang in_reply_to_user_id"),
    "public_metrics": texts("like_count retweet_count repost_count"),
    "referenced_tweets": [_V2_CONTENT],
    "author": _V2_USER,
}
V2 = Format(
    "Twitter API v2",
    "twitter",
    (
        "id text author_id",
        "id text author.id",
        "data includes",
        "data.id data.text",
        "meta.result_count",
        "data __twarc",
    ),
    sql="twitter_v2",
    # `data` is a list in a page and an object in a stream.
    shape=_V2_TWEET | {"data": "varchar", "includes": {"users": [_V2_USER], "tweets": [_V2_CONTENT]}},
    inner_shape=[_V2_TWEET],
    # X now says post for tweet, in its keys too.
    renamed_keys=("_post", r'"(note_|referenced_|edit_history_|)post(s|_ids|)"(\s*:)', r'"\1tweet\2"\3'),
    is_paged=True,
)

_SITE_PROFILE = texts("id_str screen_name description created_at followers_count friends_count")
# X has moved these fields out of `legacy`, a few at a time.
_SITE_USER = {
    "rest_id": "varchar",
    "legacy": _SITE_PROFILE,
    "core": texts("screen_name created_at"),
    "profile_bio": texts("description"),
    "relationship_counts": texts("followers following"),
}
_SITE_LEGACY = {
    **texts("id_str user_id_str created_at full_text lang source favorite_count retweet_count"),
    **texts("in_reply_to_status_id_str in_reply_to_user_id_str quoted_status_id_str retweeted_status_id_str"),
    "entities": _V1_ENTITIES,
    "retweeted_status_result": texts("result"),
}
_SITE_TWEET = {
    **texts("rest_id source"),
    "legacy": _SITE_LEGACY,
    "core": {"user_results": {"result": _SITE_USER}},
    "user": _SITE_PROFILE,
    "note_tweet": {"note_tweet_results": {"result": texts("text") | {"entity_set": _V1_ENTITIES}}},
    "edit_control": texts("initial_tweet_id"),
    # A tweet with limited visibility has all its fields in here.
    "tweet": "varchar",
    # So has the answer to a request for one tweet.
    "tweetResult": texts("result"),
}
_SITE_ENTRY = {"itemContent": {"tweet_results": texts("result")}}
SITE = Format(
    "Zeeschuimer or X's site",
    "twitter",
    (
        "data.legacy.full_text", "data.tweet.legacy", "legacy.full_text", "tweet.legacy.full_text",
        "content.itemcontent.tweet_results", "item.itemcontent.tweet_results", "data.tweetresult.result",
    ),
    sql="twitter_site",
    shape=dict.fromkeys(_SITE_TWEET, "json") | {
        "data": _SITE_TWEET,
        "content": _SITE_ENTRY,
        "item": _SITE_ENTRY,
        "entry": {"content": _SITE_ENTRY},
    },
    inner_shape=_SITE_TWEET,
    nested_in=("instructions", "entries", "items", "moduleItems"),
    nested_if=("instructions",),
)  # fmt: skip

_SCRAPED_CONTENT = {
    **texts("id rawContent content"),
    "links": [texts("url")],
    "outlinks": ["varchar"],
    "hashtags": ["varchar"],
    "mentionedUsers": [texts("id")],
    "quotedTweet": texts("id"),
    "user": texts("id username rawDescription description created followersCount friendsCount"),
}
SNSCRAPE = Format(
    "snscrape or twscrape",
    "twitter",
    ("id date user.username rawcontent", "id date user.username content conversationid"),
    {"urls": "links.url"},
    sql="snscrape",
    shape={
        **_SCRAPED_CONTENT,
        **texts("date lang sourceLabel likeCount retweetCount inReplyToTweetId"),
        "inReplyToUser": texts("id"),
        "retweetedTweet": _SCRAPED_CONTENT,
    },
)
