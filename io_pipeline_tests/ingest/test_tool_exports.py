"""What scrapers and browser extensions write. The records are invented, in the shapes that each tool's source gives them."""

import json
import zipfile
from datetime import UTC, datetime

import pytest

from io_pipeline.errors import UserError
from io_pipeline_tests.workspace import REAL_DATA, as_csv, needs_real_data

WHEN = datetime(2021, 4, 24, 10, 0, 10)
SECOND = int(WHEN.replace(tzinfo=UTC).timestamp())
API_TIME = "Sat Apr 24 10:00:10 +0000 2021"
LINKS = ["https://a.example/1,2", "https://b.example/x"]
SHARES = ["a.example/1,2", "b.example/x", "twitter.com/i/status/77"]
WHOLE = "a long original"


def tweet_id(seconds_later=0):
    return str(((SECOND + seconds_later) * 1000 - 1288834974657 << 22) + 12345)


RETWEET, ORIGINAL = tweet_id(), tweet_id(-500)


def site_tweet(id, user, name, **legacy):
    author = {"rest_id": user, "core": {"screen_name": name}, "relationship_counts": {"followers": 3}}
    legacy = {"id_str": id, "user_id_str": user, "created_at": API_TIME, "full_text": "cut…", "entities": {}, **legacy}
    return {"rest_id": id, "core": {"user_results": {"result": author}}, "legacy": legacy}


_NOTE = {
    "text": WHOLE,
    "entity_set": {"urls": [{"expanded_url": link} for link in LINKS], "hashtags": [{"text": "x"}, {"text": "y"}]},
}
_SITE_ORIGINAL = site_tweet(ORIGINAL, "9", "dee", quoted_status_id_str="77") | {
    "note_tweet": {"note_tweet_results": {"result": _NOTE}}
}
SITE_RETWEET = site_tweet(RETWEET, "1", "ana", retweeted_status_result={"result": {"tweet": _SITE_ORIGINAL}})
_ENTRIES = [
    {"content": {"itemContent": {"tweet_results": {"result": {"tweet": SITE_RETWEET}}}}},
    {"content": {"value": "cursor"}},
]
_SCRAPED = {"id": int(ORIGINAL), "user": {"id": 9, "username": "dee"}, "rawContent": WHOLE, "hashtags": ["x", "y"],
            "links": [{"url": link} for link in LINKS], "quotedTweet": {"id": 77}}  # fmt: skip
_TWINT = {"conversation_id": ORIGINAL, "date": "2021-04-24", "time": "12:00:10", "tweet": f"RT @dee: {WHOLE}", "retweet": True,
          "urls": LINKS, "hashtags": ["#x", "#y"], "quote_url": "https://twitter.com/eve/status/77", "username": "ana"}  # fmt: skip
# Collected in winter, so `timezone` is an hour short.
NEW_TWINT = _TWINT | {"id": RETWEET, "created_at": "2021-04-24 12:00:10 CEST", "timezone": "+0100", "user_id": 1,
                      "retweet_id": ORIGINAL, "user_rt_id": 9, "mentions": [{"screen_name": "dee", "name": "D E", "id": "9"}]}  # fmt: skip
OLD_TWINT = _TWINT | {
    "id": ORIGINAL,
    "created_at": (SECOND - 500) * 1000,
    "timezone": "CEST",
    "user_id": 9,
    "retweet_id": RETWEET,
    "user_rt_id": 1,
}
# One retweet, of a tweet with two links, two hashtags and a quote.
EXPORTS = {
    "zeeschuimer.ndjson": [{"item_id": RETWEET, "user_agent": "Mozilla", "data": SITE_RETWEET}],
    "site.json": json.dumps(SITE_RETWEET, indent=2),
    "timeline.json": json.dumps({"data": {"user": {"timeline": {"instructions": [{"entries": _ENTRIES}]}}}}),
    "twscrape.jsonl": [{"id": int(RETWEET), "date": f"{WHEN}+00:00", "user": {"id": 1, "username": "ana"}, "rawContent": "RT @dee: cut…",
                        "links": [], "retweetedTweet": _SCRAPED}],
    "4cat.csv": [{"id": RETWEET, "thread_id": 1, "timestamp": "2021-04-24 12:00:10", "unix_timestamp": SECOND, "author": "ana",
                  "author_id": 1, "body": f"RT @dee: {WHOLE}", "is_retweet": "yes", "hashtags": "x,y", "urls": ",".join(LINKS),
                  "quote_tweet_id": 77}],
    "twint.csv": [NEW_TWINT],
    "twint.jsonl": [NEW_TWINT],
    "old-twint.csv": [OLD_TWINT],
    "tcat.csv": [{"id": RETWEET, "time": SECOND, "from_user_name": "ana", "from_user_id": 1, "text": f"RT @dee: {WHOLE}",
                  "urls": "https://t.co/a; https://t.co/b", "urls_expanded": f"{LINKS[0]}; https://bit.ly/b",
                  "urls_followed": f"; {LINKS[1]}", "hashtags": "x; y", "quoted_status_id": 77}],
    "minet.csv": [{"id": RETWEET, "timestamp_utc": SECOND, "user_screen_name": "ana", "user_id": 1, "retweeted_id": ORIGINAL,
                   "text": f"RT @dee: {WHOLE} « eve: her words — https://twitter.com/eve/status/77 »", "quoted_id": 77,
                   "links": "|".join(LINKS), "hashtags": "x|y"}],
}  # fmt: skip


def shares(space):
    return space.column("select url from url_shares order by 1")


@pytest.mark.parametrize("name", EXPORTS)
def test_each_tool_gives_the_same_retweet(space, name):
    space.read(name, EXPORTS[name])
    assert space.rows("select platform, post_id, account_id, posted_at, text, is_repost, hashtags from posts") == [
        ("twitter", RETWEET, "1", WHEN, f"RT @dee: {WHOLE}", True, ["x", "y"])
    ]
    assert shares(space) == SHARES
    assert space.column("select reposted_post_id from posts") == [
        None if name in ("4cat.csv", "tcat.csv") else ORIGINAL
    ]


def test_an_edited_post_counts_once_even_across_files(space):
    def version(history):
        posted_at = datetime.fromtimestamp(((int(history[-1]) >> 22) + 1288834974657) / 1000, UTC).isoformat()
        note = {"text": WHOLE, "entities": {"urls": [{"expanded_url": LINKS[1]}]}}
        return {"id": history[-1], "author_id": "1", "created_at": posted_at, "text": "cut…", "note_post": note,
                "edit_history_post_ids": history}  # fmt: skip

    first = space.write("a.jsonl", [version([tweet_id()])])
    space.add("c", first, space.write("b.json", json.dumps([version([tweet_id(), tweet_id(60)])] * 2)))
    assert space.build().rows("select post_id, posted_at, text from posts") == [(tweet_id(), WHEN, WHOLE)]
    assert space.counts() == {"read": 3, "kept": 1, "duplicates": 2} and shares(space) == ["b.example/x"]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_academictwitter_folder(space, is_zipped):
    retweet = {
        "id": RETWEET,
        "author_id": "1",
        "text": "RT @dee: cut…",
        "referenced_tweets": [{"type": "retweeted", "id": "5"}],
    }
    original = {"id": "5", "text": WHOLE, "entities": {"urls": [{"expanded_url": LINKS[1]}]}}
    includes = {"users": [{"id": "1", "username": "ana"}], "tweets": [original]}
    files = {
        f"data_{RETWEET}.json": json.dumps([retweet], indent=1),
        f"users_{RETWEET}.json": json.dumps(includes),
        "query": "#x\n",
    }
    with zipfile.ZipFile(space.folder / "pages.zip", "w") as archive:
        for name, text in files.items():
            archive.write(space.write(f"pages/{name}", text), f"pages/{name}")
    space.add("c", space.folder / ("pages.zip" if is_zipped else "pages"))
    assert space.build().rows("select account_name, text from posts") == [("ana", f"RT @dee: {WHOLE}")]
    assert shares(space) == ["b.example/x"]
    if not is_zipped:
        space.write(f"pages/users_{RETWEET}.json", json.dumps(includes).replace("ana", "anna"))
        assert space.build().column("select account_name from posts") == ["anna"]


def test_the_bulk_downloaders_threads_are_accounted_for_file_by_file(space):
    def comment(number, depth):
        replies = [comment(number, depth - 1)] if depth else []
        return {
            "author": "bo" if depth else "DELETED",
            "id": f"c{number}x{depth}",
            "body": "hi",
            "replies": replies,
            "created_utc": SECOND,
        }

    for number in range(3):
        address = f"/r/town/comments/s{number}/title/"
        thread = {"title": "t", "url": f"https://www.reddit.com{address}", "permalink": address, "id": f"s{number}", "author": "ana",
                  "created_utc": SECOND + 0.0, "comments": [comment(number, 40 * number), *[None] * (number == 1)]}  # fmt: skip
        space.write(f"threads/{number}.json", json.dumps(thread, sort_keys=number == 2))
    space.add("c", space.folder / "threads")
    assert space.build().rows("select account_id, kind, count(*) from posts group by all order by all") == [
        ("ana", "submission", 3), ("bo", "comment", 120), (None, "comment", 3),
    ]  # fmt: skip
    assert space.rows("select parse_filename(file), line from rejected_rows") == [("1.json", 1)]
    assert space.counts() == {"read": 127, "kept": 126, "rejected": 1} and shares(space) == []
    assert space.column("select distinct subreddit from posts where kind = 'submission'") == ["town"]


def test_pushshift_csv_with_and_without_a_header(space):
    thread = "https://www.reddit.com/r/town/comments/s1/title/"
    submission = {
        "author": "u/ana",
        "title": "t",
        "score": 1,
        "created": "2021-04-24 12:00",
        "link": thread,
        "text": "",
        "url": LINKS[1],
    }
    files = [
        space.write("s.csv", [submission]),
        space.write("c.csv", f'2,2021-04-24,u/[deleted],{thread}c1/,"hi, all"\n'),
    ]
    space.add("c", *files, timezone="Europe/Berlin")
    assert space.build().rows("select kind, post_id, account_id, subreddit, posted_at, text from posts order by 1") == [
        ("comment", "c1", None, "town", datetime(2021, 4, 24), "hi, all"),
        ("submission", "s1", "ana", "town", datetime(2021, 4, 24, 10), "t"),
    ]


def test_a_reddit_gallery_and_its_crosspost(space):
    common = {"author": "ana", "created_utc": SECOND, "title": "t"}
    gallery = common | {"id": "g1", "url": "https://www.reddit.com/gallery/g1", "author_created_utc": SECOND - 10}
    space.read("r.jsonl", [gallery, common | {"id": "g2", "crosspost_parent": "t3_g1", "url": "/r/x/comments/g1/t/"}])
    assert space.rows("select post_id, url from url_shares") == [("g2", "reddit.com/comments/g1")]
    assert space.rows("select reposted_post_id, second(account_created_at) from posts order by post_id") == [
        (None, 0),
        ("g1", None),
    ]


def test_bluesky_is_the_same_from_each_source(space):
    address = "at://did:plc:ana/app.bsky.feed.post/1"
    record = {"text": "see a.example/1... #x", "createdAt": f"{WHEN.isoformat()}.123456789Z",
              "facets": [{"features": [{"uri": LINKS[0]}]}, {"features": [{"tag": "x"}]}],
              "embed": {"media": {"external": {"uri": LINKS[1]}}, "record": {"record": {"uri": f"{address}0"}}}}  # fmt: skip
    view = {"uri": address, "author": {"did": "did:plc:ana", "handle": "ana.example"}, "record": record}
    reposted = {"post": view, "reason": {"by": {"did": "did:plc:bo"}, "indexedAt": "2021-04-24T11:00:00Z"}}

    def event(did, collection, **commit):
        return {
            "did": did,
            "time_us": 1,
            "kind": "commit",
            "commit": {"collection": f"app.bsky.feed.{collection}", "rkey": "1", **commit},
        }

    subject = {"subject": {"uri": address}, "createdAt": "2021-04-24T11:00:00Z"}
    events = [event("did:plc:ana", "post", record=record), event("did:plc:bo", "repost", record=subject),
              event("did:plc:bo", "like", record=subject), event("did:plc:bo", "post", operation="delete")]  # fmt: skip
    row = {"uri": address, "timestamp_utc": SECOND, "user_did": "did:plc:ana", "original_text": record["text"], "links": "|".join(LINKS),
           "hashtags": "x", "quoted_uri": f"{address}0"}  # fmt: skip
    sources = {"feed.json": json.dumps({"feed": [{"post": view}, reposted], "cursor": "c"}), "jetstream.jsonl": events,
               "search.json": json.dumps({"posts": [view]}), "minet.csv": as_csv([row])}  # fmt: skip
    space.add("c", *(space.write(name, content) for name, content in sources.items()))
    assert space.build().rows(
        "select account_id, is_repost, reposted_post_id, quoted_post_id, hashtags from posts order by 1"
    ) == [
        ("did:plc:ana", False, None, f"{address}0", ["x"]),
        ("did:plc:bo", True, address, None, ["x"]),
    ]
    assert space.counts() == {"read": 10, "kept": 2, "duplicates": 4, "non_post": 4} and shares(space) == sorted(
        SHARES[:2] * 2
    )


def test_a_whole_telegram_account(space):
    def message(**fields):
        return {
            "id": 1,
            "type": "message",
            "date": "2021-04-24T18:00:10",
            "date_unixtime": str(SECOND),
            "from": "Ana",
            **fields,
        }

    styled = [
        "see ",
        {"type": "text_link", "text": "this", "href": LINKS[0]},
        " or ",
        {"type": "link", "text": "b.example/x"},
    ]
    chats = [
        {
            "name": "One",
            "id": 11,
            "messages": [message(from_id="user1", text=styled), message(id=2, type="service", text="")],
        },
        {
            "name": "Two",
            "id": 12,
            "messages": [
                message(from_id="channel12", text='["a"] is text', forwarded_from="One", reply_to_message_id=7)
            ],
        },
    ]
    space.read("result.json", json.dumps({"about": "x", "chats": {"about": "x", "list": chats}}, indent=1))
    assert space.rows(
        "select post_id, account_id, posted_at, text, is_repost, reply_to_post_id from posts order by 1"
    ) == [
        ("11/1", "user1", WHEN, "see this or b.example/x", False, None),
        ("12/1", "channel12", WHEN, '["a"] is text', True, "12/7"),
    ]
    assert shares(space) == SHARES[:2] and space.counts() == {"read": 6, "kept": 2, "non_post": 4}
    with pytest.raises(UserError, match="id does not come before its messages"):
        space.read("result.json", json.dumps({"messages": chats[0]["messages"], "id": 11}))


@needs_real_data
def test_real_site_objects_and_jetstream_events(space):
    site = REAL_DATA / "formats/zeeschuimer/x.ndjson"
    jetstream = REAL_DATA / "formats/bluesky/bluesky-firehose-posts.json"
    tweets = [json.loads(line)["data"] for line in site.read_text().splitlines()]
    notes = [
        tweet.get("note_tweet", {}).get("note_tweet_results", {}).get("result", {}).get("text") for tweet in tweets
    ]
    texts = [note or tweet["legacy"]["full_text"] for note, tweet in zip(notes, tweets, strict=True)]
    texts += [event["commit"]["record"]["text"] for event in json.loads(jetstream.read_text())]
    space.add("c", site, jetstream)
    assert sorted(space.build().column("select coalesce(text, '') from posts")) == sorted(texts)
    assert space.column("select count(follower_count + year(account_created_at)) from posts") == [len(tweets)]


def test_a_quoted_id_from_a_spreadsheet_is_a_share_only_with_all_its_digits(space):
    [row] = EXPORTS["4cat.csv"]
    written = ["77.0", "1.120000000000000123e+18", "1.38589633655289e+18", "1.4e+18", "nan"]
    space.read("p.csv", [row | {"id": n, "urls": "", "quote_tweet_id": one} for n, one in enumerate(written)])
    assert shares(space) == ["twitter.com/i/status/1120000000000000123", "twitter.com/i/status/77"]
