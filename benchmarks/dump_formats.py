"""One set of simulated posts in every format, and for each a plain Python reader of the same rows."""

import ast
import json
import re
from datetime import UTC, datetime

import duckdb
import pandas as pd

from io_pipeline.lake.database import Database, sql_text
from io_pipeline.simulate.dumps import draw_months
from io_pipeline.simulate.world import Population, Simulation

LINK = re.compile(r"https?://[^\s<>\"()\[\]]+")
TAG, MENTION, ANCHOR = (
    re.compile(r"(?:^|[^\w&/])#(\w+)"),
    re.compile(r"(?:^|[^\w/])@(\w+)"),
    re.compile(r"^<a [^>]*>|</a>$"),
)
COLUMNS = [
    "post_id", "account_id", "posted_at", "text", "is_repost", "urls", "hashtags", "mentions", "client", "language",
    "reposted_post_id", "reply_to_post_id", "like_count", "account_name", "account_description", "account_created_at",
    "follower_count", "following_count",
]  # fmt: skip

WRITERS = {
    "takedown.csv": sql_text("simulate/takedown"),
    "twitter_v1.jsonl": sql_text("simulate/twitter_v1"),
    "twitter_v2.jsonl": """select post_id as id, account_id as author_id, text, client as source, 'en' as lang,
        strftime(posted_at, '%Y-%m-%dT%H:%M:%S.000Z') as created_at, {like_count: like_count} as public_metrics,
        if(is_repost, [{type: 'retweeted', id: other_post_id}], []) as referenced_tweets,
        {urls: [{expanded_url: u} for u in urls], hashtags: [{tag: t} for t in hashtags],
         mentions: [{id: m} for m in mentions]} as entities,
        {id: account_id, username: account_name, description: account_description, created_at: account_created_at,
         public_metrics: {followers_count: follower_count, following_count: following_count}} as author
        from simulated_posts""",
    "twarc.csv": """select post_id as id, account_id as author_id, text, client as source, 'en' as lang,
        strftime(posted_at, '%Y-%m-%dT%H:%M:%S.000Z') as created_at, like_count as "public_metrics.like_count",
        if(is_repost, other_post_id, null) as "referenced_tweets.retweeted.id", to_json(urls) as "entities.urls",
        to_json(hashtags) as "entities.hashtags", to_json(mentions) as "entities.mentions",
        account_name as "author.username", account_description as "author.description",
        account_created_at as "author.created_at", follower_count as "author.public_metrics.followers_count",
        following_count as "author.public_metrics.following_count" from simulated_posts""",
    "pushshift.jsonl": sql_text("simulate/reddit_submissions"),
    "fivethirtyeight.csv": """select account_id as external_author_id, account_name as author, text as content,
        'English' as language, strftime(posted_at, '%-m/%-d/%Y %-H:%M') as publish_date, following_count as following,
        follower_count as followers, is_repost::int as retweet, post_id as tweet_id, link as tco1_step1
        from simulated_posts""",
    "seckin.parquet": """select post_id as postid, text as post_text, client as application_name, 'en' as post_language,
        posted_at as post_time, account_id as accountid, account_description as account_profile_description,
        follower_count, following_count, account_created_at as account_creation_date, is_repost, hashtags, urls,
        if(is_repost, other_post_id, null) as reposted_postid, mentions as account_mentions, false as is_control
        from simulated_posts""",
    "toolkit.csv": """select post_id as message_id, account_id as user_id, account_name as username,
        if(is_repost, other_post_id, null) as repost_id, if(is_reply, other_post_id, null) as reply_id,
        text as message, epoch(posted_at)::bigint as timestamp, link as urls from simulated_posts""",
    "plain.parquet": sql_text("simulate/table"),
}


def write_formats(folder, posts, seed, names=tuple(WRITERS), months=3, writers=WRITERS):
    """A writer is a query, or a function of a connection and a path."""
    people = (Population("c", "control", 1, {"ordinary": 0.5, "political": 0.3, "fan": 0.2}),)
    simulation = Simulation(seed, int(posts / months / 88), months, 100, populations=people)
    with Database.open("4GB", folder) as database:
        draw_months(simulation, database, folder)
        database.attach("simulated_posts", sorted(folder.glob("0*/*/*/*.parquet")))
        for name in names:
            if callable(writers[name]):
                writers[name](database.connection, folder / name)
            else:
                database.connection.execute(f"copy ({writers[name]}\n) to '{folder / name}'")
    return [folder / name for name in names]


def _refined(minute, post_id):
    exact = datetime.fromtimestamp(((int(post_id) >> 22) + 1288834974657) // 1000, UTC).replace(tzinfo=None)
    return exact if 0 <= (exact - minute).total_seconds() < 60 else minute


def iso_time(text):
    return datetime.fromisoformat(text).replace(tzinfo=None)


def epoch_time(number):
    return datetime.fromtimestamp(int(number), UTC).replace(tzinfo=None)


def _takedown(r):
    return (
        r["tweetid"], r["userid"], _refined(iso_time(r["tweet_time"]), r["tweetid"]), r["tweet_text"], r["is_retweet"] == "true",
        *(ast.literal_eval(r[name]) for name in ("urls", "hashtags", "user_mentions")), r["tweet_client_name"],
        r["tweet_language"], r["retweet_tweetid"], r["in_reply_to_tweetid"], int(r["like_count"]), r["user_screen_name"],
        r["user_profile_description"], iso_time(r["account_creation_date"]), int(r["follower_count"]), int(r["following_count"]),
    )  # fmt: skip


def _twitter_v1(r):
    original, user = r["retweeted_status"], r["user"]
    entities = (original or r)["entities"]
    posted, created = (datetime.strptime(one["created_at"], "%a %b %d %H:%M:%S +0000 %Y") for one in (r, user))
    return (
        r["id_str"], user["id_str"], posted,
        f"RT @{original['user']['screen_name']}: {original['full_text']}" if original else r["full_text"], bool(original),
        [u["expanded_url"] for u in entities["urls"]], [t["text"] for t in entities["hashtags"]],
        [m["id_str"] for m in entities["user_mentions"]], ANCHOR.sub("", r["source"]), r["lang"],
        original and original["id_str"], r["in_reply_to_status_id_str"], r["favorite_count"], user["screen_name"],
        user["description"], created, user["followers_count"], user["friends_count"],
    )  # fmt: skip


def _twitter_v2(r):
    others, entities, user = ({one["type"]: one["id"] for one in r["referenced_tweets"]}, r["entities"], r["author"])
    return (
        r["id"], r["author_id"], iso_time(r["created_at"]), r["text"], "retweeted" in others,
        [u["expanded_url"] for u in entities["urls"]], [t["tag"] for t in entities["hashtags"]],
        [m["id"] for m in entities["mentions"]], r["source"], r["lang"], others.get("retweeted"), others.get("replied_to"),
        r["public_metrics"]["like_count"], user["username"], user["description"], iso_time(user["created_at"]),
        *user["public_metrics"].values(),
    )  # fmt: skip


def _twarc(r):
    reposted = r["referenced_tweets.retweeted.id"]
    return (
        r["id"], r["author_id"], iso_time(r["created_at"]), r["text"], bool(reposted),
        *(json.loads(r[f"entities.{name}"]) for name in ("urls", "hashtags", "mentions")), r["source"], r["lang"], reposted,
        None, int(r["public_metrics.like_count"]), r["author.username"], r["author.description"], iso_time(r["author.created_at"]),
        *(int(r[f"author.public_metrics.{name}_count"]) for name in ("followers", "following")),
    )  # fmt: skip


def _pushshift(r):
    text = "\n\n".join(filter(None, [r["title"], r["selftext"]]))
    urls = ([] if r["is_self"] else [r["url"]]) + LINK.findall(text)
    return (
        r["id"],
        r["author"],
        epoch_time(r["created_utc"]),
        text,
        False,
        urls,
        [],
        [],
        *[None] * 4,
        r["score"],
        *[None] * 5,
    )


def _fivethirtyeight(r):
    text, minute = r["content"], datetime.strptime(r["publish_date"], "%m/%d/%Y %H:%M")
    return (
        r["tweet_id"], r["author"], _refined(minute, r["tweet_id"]), text, r["retweet"] == "1",
        [r["tco1_step1"]] if r["tco1_step1"] else LINK.findall(text), TAG.findall(text), MENTION.findall(text), None,
        r["language"], None, None, None, r["author"], None, None, int(r["followers"]), int(r["following"]),
    )  # fmt: skip


def _seckin(r):
    return (
        r["postid"], r["accountid"], r["post_time"], r["post_text"], r["is_repost"], r["urls"], r["hashtags"],
        r["account_mentions"], r["application_name"], r["post_language"], r["reposted_postid"], None, None, None,
        r["account_profile_description"], r["account_creation_date"], r["follower_count"], r["following_count"],
    )  # fmt: skip


def _toolkit(r):
    text = r["message"]
    return (
        r["message_id"], r["user_id"], epoch_time(r["timestamp"]), text, bool(r["repost_id"]), r["urls"].split(), TAG.findall(text),
        MENTION.findall(text), None, None, r["repost_id"], r["reply_id"], None, r["username"], *[None] * 4,
    )  # fmt: skip


def _plain(r):
    return tuple(r[name] for name in COLUMNS)


def table_rows(path):
    frame = (
        pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, dtype=object, keep_default_na=False)
    )
    return frame.to_dict("records")


def dump_rows(path):
    records = map(json.loads, path.open(encoding="utf-8")) if path.suffix == ".jsonl" else table_rows(path)
    return map(globals()[f"_{path.stem}"], records)


def store(rows, target):
    """Typed posts without repeats, stored by month, the way a notebook would."""
    posts = pd.DataFrame(rows, columns=COLUMNS).drop_duplicates(["post_id", "posted_at"])
    target.mkdir()
    for month, rows in posts.groupby(posts["posted_at"].dt.to_period("M")):
        rows.to_parquet(target / f"{month}.parquet")


def digest(files):
    columns = "post_id, account_id, posted_at::timestamp, text, is_repost, urls::varchar[]"
    return duckdb.execute(
        f"select count(*), sum(hash({columns})) from read_parquet(?)", [[str(file) for file in files]]
    ).fetchone()
