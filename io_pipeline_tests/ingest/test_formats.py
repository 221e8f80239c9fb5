"""Each format, on invented records."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd

from io_pipeline_tests.workspace import as_csv, as_json_lines

# 2019-03-05 10:20:37 UTC, in milliseconds since Twitter's epoch, above 22 bits.
TWEET_ID = str((1551781237000 - 1288834974657) << 22)
WHEN = datetime(2019, 3, 5, 10, 20, 37)


def takedown_row(**changes):
    return {
        "tweetid": TWEET_ID, "userid": "aB+c/9=", "user_screen_name": "aB+c/9=", "follower_count": "12.0",
        "account_creation_date": "2018-01-02", "tweet_text": "one\ntwo https://t.co/abcdefghij",
        "tweet_time": "2019-03-05 10:20", "tweet_client_name": " Twitter for  iOS", "in_reply_to_tweetid": "77.0",
        "is_retweet": "False", "hashtags": "[]", "urls": "['http://a.example/x']", "user_mentions": "", **changes,
    }  # fmt: skip


def test_takedown_takes_seconds_from_the_id_and_keeps_the_client_as_written(space):
    space.read("t.csv", [takedown_row()])
    columns = "platform, post_id, account_id, posted_at, client, reply_to_post_id, follower_count, is_repost"
    assert space.rows(f"select {columns} from posts") == [
        ("twitter", TWEET_ID, "aB+c/9=", WHEN, " Twitter for  iOS", "77", 12, False)
    ]
    assert space.rows("select url, domain from url_shares") == [("a.example/x", "a.example")]


def test_takedown_columns_are_found_by_name_and_lists_in_every_spelling(space):
    spellings = {"['a', 'b']": ["a", "b"], "[a, b]": ["a", "b"], '["it\'s"]': ["it's"], "": [], "[]": []}
    rows = [
        dict(reversed(takedown_row(tweetid=n, hashtags=raw, is_retweet="true").items()))
        for n, raw in enumerate(spellings)
    ]
    space.read("t.csv", rows)
    assert space.rows("select hashtags, is_repost from posts order by post_id") == [
        (tags, True) for tags in spellings.values()
    ]


def test_a_zipped_takedown_with_a_users_file_and_a_header_only_file(space):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("2019.csv", as_csv([takedown_row()]))
        zipped.writestr("2020.csv", ",".join(takedown_row()) + "\n")
        zipped.writestr("users.csv", "userid,account_creation_date,follower_count\nsilent,2017-05-06,3\n")
        zipped.writestr("__MACOSX/._2019.csv", b"\0\1")
    space.read("t.zip", archive.getvalue())
    assert space.counts() == {"read": 2, "kept": 1, "non_post": 1}
    assert space.rows("select account_id, follower_count from accounts order by 1") == [("aB+c/9=", 12), ("silent", 3)]


def v1_tweet(number, **changes):
    return {
        "id": number, "id_str": str(number), "created_at": "Tue Mar 05 10:20:37 +0000 2019", "text": "short",
        "source": '<a href="http://x.example" rel="nofollow">Twitter  Web</a>',
        "user": {"id_str": "9", "screen_name": "nine"}, "entities": {"urls": []}, **changes,
    }  # fmt: skip


def test_v1_streams_search_responses_extended_tweets_and_retweets(space):
    whole = {"full_text": "the whole text", "entities": {"urls": [{"expanded_url": "https://a.example/1"}]}}
    original = v1_tweet(50, extended_tweet=whole, user={"id_str": "8", "screen_name": "eight"})
    records = [
        {"delete": {"status": {"id_str": "4"}}},
        v1_tweet(1, extended_tweet=whole),
        v1_tweet(2, text="RT @eight: the wh…", retweeted_status=original),
        {"statuses": [v1_tweet(3), v1_tweet(1, extended_tweet=whole)]},
    ]
    space.read("s.jsonl", records)
    assert space.counts() == {"read": 5, "kept": 3, "duplicates": 1, "non_post": 1}
    assert space.rows("select post_id, text, reposted_post_id, client, posted_at from posts order by 1") == [
        ("1", "the whole text", None, "Twitter  Web", WHEN),
        ("2", "RT @eight: the whole text", "50", "Twitter  Web", WHEN),
        ("3", "short", None, "Twitter  Web", WHEN),
    ]
    assert space.rows("select post_id, url from url_shares order by 1") == [("1", "a.example/1"), ("2", "a.example/1")]


def test_v2_pages_flattened_tweets_and_stream_messages(space):
    def tweet(number, **more):
        return {"id": str(number), "author_id": "9", "created_at": "2019-03-05T10:20:37.000Z", "text": "hi", **more}

    link = {"urls": [{"expanded_url": "https://bit.ly/z", "unwound_url": "https://a.example/1"}]}
    retweet = tweet(2, text="RT @eight: cut…", referenced_tweets=[{"type": "retweeted", "id": "50"}])
    includes = {
        "users": [{"id": "9", "username": "nine"}],
        "tweets": [tweet(50, text="whole", author_id="8", entities=link)],
    }
    records = [
        {"data": [tweet(1), retweet], "includes": includes},
        tweet(3, entities=link, author={"id": "9", "username": "nine"}),
        {"data": tweet(4), "includes": includes},
        {"meta": {"result_count": 0}},
    ]
    space.read("v2.jsonl", records)
    assert space.counts() == {"read": 5, "kept": 4, "non_post": 1}
    assert space.rows("select post_id, text, account_name, is_repost from posts order by 1") == [
        ("1", "hi", "nine", False), ("2", "RT @eight: whole", "nine", True), ("3", "hi", "nine", False), ("4", "hi", "nine", False),
    ]  # fmt: skip
    assert space.rows("select post_id, url from url_shares order by 1") == [("2", "a.example/1"), ("3", "a.example/1")]


def test_twarc_csv(space):
    row = {"id": "1", "author_id": "9", "created_at": "2019-03-05T10:20:37.000Z", "text": r"a\nb",
           "referenced_tweets.retweeted.id": "5", "entities.urls": '["https://a.example/1"]'}  # fmt: skip
    space.read("t.csv", [row])
    assert space.rows("select platform, text, is_repost, posted_at from posts") == [("twitter", "a\nb", True, WHEN)]
    assert space.column("select url from url_shares") == ["a.example/1"]


def test_pushshift_in_long_window_zstd(space):
    common = {"author": "ann", "subreddit": "news"}
    records = [
        {**common, "id": "a1", "created_utc": 1551781237, "body": "see [b.example](https://a.example/x_(y)) ok"},
        {**common, "id": "a1", "created_utc": 1551781237.0, "title": "T", "url": "https://c.example/", "is_self": False},
        {**common, "id": "a2", "created_utc": "1551781237", "title": "Own", "selftext": "", "is_self": True,
         "url": "https://www.reddit.com/r/news/comments/a2/own/"},
        {**common, "id": "a3", "created_utc": 1551781237, "body": "gone", "author": "[deleted]"},
    ]  # fmt: skip
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    space.read("RC.zst", packer.compress(as_json_lines(records).encode()) + packer.flush())
    assert space.rows("select post_id, kind, account_id, posted_at from posts order by 1, 2") == [
        ("a1", "comment", "ann", WHEN), ("a1", "submission", "ann", WHEN), ("a2", "submission", "ann", WHEN), ("a3", "comment", None, WHEN),
    ]  # fmt: skip
    assert space.column("select url from url_shares order by 1") == ["a.example/x_(y)", "c.example"]


def test_reddit_export_with_dotted_names(space):
    row = {
        "id": "x",
        "author.name": "ann",
        "created_utc": "1551781237.0",
        "body": "hi",
        "subreddit.display_name_prefixed": "r/news",
    }
    space.read("comments.csv", [row])
    assert space.rows("select platform, account_id, subreddit, posted_at from posts") == [
        ("reddit", "ann", "news", WHEN)
    ]


def test_fivethirtyeight_is_month_first_and_names_accounts_by_handle(space):
    row = {"external_author_id": "9.06e+17", "author": "ANN", "content": "x https://t.co/abcdefghij",
           "publish_date": "3/5/2019 10:20", "retweet": "0", "tweet_id": TWEET_ID, "tco1_step1": "https://a.example/1"}  # fmt: skip
    space.read("IRAhandle.csv", [row])
    assert space.rows("select account_id, posted_at from posts") == [("ANN", WHEN)]
    assert space.column("select url from url_shares") == ["a.example/1"]


def test_is_control_splits_one_parquet_file_into_two_campaigns(space):
    columns = {"postid": ["1", "2", "3"], "accountid": ["a", "b", "c"], "post_time": [WHEN] * 3,
               "urls": [["https://a.example/1", "https://a.example/2"], [], None], "is_control": [False, True, True]}  # fmt: skip
    pq.write_table(pa.table(columns), path := space.folder / "s.parquet")
    space.cli("add", "op", path, "--role", "io")
    assert space.build().rows("select campaign, account_id from posts order by 2") == [
        ("op", "a"),
        ("op-control", "b"),
        ("op-control", "c"),
    ]
    assert space.column("select url from url_shares order by 1") == ["a.example/1", "a.example/2"]

    space.cli("add", "baseline", path, "--role", "control")
    assert space.build().rows("select campaign, count(*) from posts group by 1 order by 1") == [
        ("baseline", 2),
        ("op", 1),
    ]


def test_the_toolkits_csv(space):
    row = {"message_id": "1", "user_id": "007", "username": "b", "repost_id": "4", "reply_id": "", "message": "m",
           "timestamp": "1551781237", "urls": "http://a.example/1 http://a.example/2"}  # fmt: skip
    space.read("t.csv", [row])
    assert space.rows("select account_id, is_repost, posted_at from posts") == [("007", True, WHEN)]
    assert space.column("select count(*) from url_shares") == [2]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_with_mapped_columns(space, indent):
    rows = [{"who": {"id": 12345678901234567890}, "at": "2019-03-05T05:20:37-05:00", "text": "}] www.a.example/1."}]
    space.read("a.json", json.dumps(rows, indent=indent), columns={"account_id": "who.id", "posted_at": "at"})
    assert space.rows("select platform, account_id, posted_at from posts") == [("other", "12345678901234567890", WHEN)]
    assert space.column("select url from url_shares") == ["a.example/1"]


@pytest.mark.parametrize(
    ("suffix", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress), ("zst", zstd.compress)]
)
def test_every_compression_whole_and_cut_off(space, suffix, pack):
    packed = pack(as_csv([takedown_row(tweetid=number) for number in range(300)]).encode())
    assert space.read(f"t.csv.{suffix}", packed).counts() == {"read": 300, "kept": 300}

    space.write(f"t.csv.{suffix}", packed[:-20])
    with pytest.raises(Exception, match=rf"t\.csv\.{suffix} is cut off"):
        space.build()
    assert space.column("select count(*) from posts") == [300]
