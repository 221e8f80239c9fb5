"""The simulated posts as collecting tools export them, and for each a plain Python reader of the same rows."""

import ast
import json
import re
from datetime import UTC, datetime

import openpyxl
import pandas as pd

from benchmarks.dump_formats import ANCHOR, LINK, MENTION, TAG, epoch_time, iso_time, table_rows

_API_TIME = "%a %b %d %H:%M:%S +0000 %Y"
_PAGE_POSTS = 500
_THREAD_POSTS = 100
_SHEET_POSTS = 1_000_000
_V2_TWEET = """{id: post_id, author_id: account_id, text: text, lang: 'en', source: client,
    created_at: strftime(posted_at, '%Y-%m-%dT%H:%M:%S.000Z'), public_metrics: {like_count: like_count},
    referenced_tweets: if(is_repost, [{type: 'retweeted', id: other_post_id}], []),
    entities: {urls: [{expanded_url: u} for u in urls], hashtags: [{tag: t} for t in hashtags], mentions: [{id: m} for m in mentions]}}"""
_V2_USER = """{id: account_id, username: account_name, description: account_description, created_at: account_created_at,
    public_metrics: {followers_count: follower_count, following_count: following_count}}"""

_QUERIES = {
    "zeeschuimer.jsonl": f"""select post_id as item_id, 'twitter.com' as source_platform, {{
        rest_id: post_id, source: '<a href="https://example.org">' || client || '</a>',
        core: {{user_results: {{result: {{rest_id: account_id, profile_bio: {{description: account_description}},
            core: {{screen_name: account_name, created_at: strftime(account_created_at, '{_API_TIME}')}},
            relationship_counts: {{followers: follower_count, following: following_count}}}}}}}},
        legacy: {{id_str: post_id, user_id_str: account_id, created_at: strftime(posted_at, '{_API_TIME}'), full_text: text, lang: 'en',
            favorite_count: like_count, retweeted_status_id_str: if(is_repost, other_post_id, null),
            entities: {{urls: [{{expanded_url: u}} for u in urls], hashtags: [{{text: t}} for t in hashtags],
                user_mentions: [{{id_str: m}} for m in mentions]}}}}}} as data from simulated_posts""",
    "snscrape.jsonl": """select post_id::bigint as id, strftime(posted_at, '%Y-%m-%dT%H:%M:%S+00:00') as date, text as rawContent,
        'en' as lang, client as sourceLabel, like_count as likeCount, [{url: u} for u in urls] as links, hashtags,
        [{id: m} for m in mentions] as mentionedUsers, if(is_repost, {id: other_post_id, links: links}, null) as retweetedTweet,
        {id: account_id::bigint, username: account_name, rawDescription: account_description, created: account_created_at,
         followersCount: follower_count, friendsCount: following_count} as user from simulated_posts""",
    "fourcat.csv": """select post_id as id, post_id as thread_id, posted_at as timestamp, epoch(posted_at)::bigint as unix_timestamp,
        text as body, account_name as author, account_id as author_id, client as source, 'en' as language_guess, like_count,
        if(is_repost, 'yes', 'no') as is_retweet, array_to_string(hashtags, ',') as hashtags, array_to_string(urls, ',') as urls,
        array_to_string(mentions, ',') as mentions from simulated_posts""",
    "twint.csv": """select post_id as id, post_id as conversation_id, (posted_at + interval 2 hour) || ' CEST' as created_at,
        left(created_at, 10) as date, created_at[12:19] as time, '+0200' as timezone, account_id as user_id, account_name as username,
        text as tweet, 'en' as language, to_json(urls) as urls, to_json(hashtags) as hashtags, to_json(mentions) as mentions,
        like_count as likes_count, is_repost as retweet from simulated_posts""",
    "tcat.csv": """select post_id as id, epoch(posted_at)::bigint as time, account_name as from_user_name, text,
        like_count as favorite_count, 'en' as lang, client as source, account_id as from_user_id,
        account_description as from_user_description, follower_count as from_user_followercount,
        following_count as from_user_friendcount, account_created_at as from_user_created_at, link as urls_expanded,
        '' as urls_followed, array_to_string(mentions, '; ') as mentions, array_to_string(hashtags, '; ') as hashtags
        from simulated_posts""",
    "minet.csv": """select post_id as id, epoch(posted_at)::bigint as timestamp_utc, account_name as user_screen_name, text, like_count,
        'en' as lang, client as source_name, account_id as user_id, account_description as user_description,
        follower_count as user_followers, following_count as user_friends, epoch(account_created_at)::bigint as user_timestamp_utc,
        if(is_repost, other_post_id, null) as retweeted_id, link as links, array_to_string(mentions, '|') as mentioned_ids,
        array_to_string(hashtags, '|') as hashtags from simulated_posts""",
    "pushshift_dumps.csv": """select 'u/' || account_name as author, like_count as score, strftime(posted_at, '%Y-%m-%d %H:%M') as created,
        concat('https://www.reddit.com/r/', subreddit, '/comments/a/b/c', post_id, '/') as link, text as body from simulated_posts""",
    "bluesky.jsonl": """select concat('at://did:plc:', account_id, '/app.bsky.feed.post/', post_id) as uri, like_count as likeCount,
        {did: 'did:plc:' || account_id, handle: account_name, createdAt: account_created_at} as author,
        {text: text, createdAt: strftime(posted_at, '%Y-%m-%dT%H:%M:%S.000Z'), langs: ['en'],
         facets: [json_object('features', [{uri: u}]) for u in urls] || [json_object('features', [{tag: t}]) for t in hashtags]} as record
        from simulated_posts""",
}


def _groups(connection, item, size):
    rows = connection.execute(f"select to_json({item}) from simulated_posts")
    while group := rows.fetchmany(size):
        yield [json.loads(text) for (text,) in group]


def _write_telegram(connection, path):
    message = """{id: post_id::bigint, type: 'message', date: posted_at, date_unixtime: epoch(posted_at)::bigint::varchar,
        "from": account_name, from_id: 'user' || account_id,
        text: if(link is null, to_json(text), json_array(sentence || ' ', {type: 'link', text: link}))}"""
    with path.open("w") as file:
        file.write('{\n "name": "A chat",\n "type": "public_supergroup",\n "id": 1,\n "messages": [')
        for number, group in enumerate(_groups(connection, message, 10_000)):
            file.write("," * bool(number) + json.dumps(group, indent=1)[1:-1])
        file.write("]\n}")


def _write_academictwitter(connection, folder):
    folder.mkdir()
    for page in _groups(connection, f"{{tweet: {_V2_TWEET}, user: {_V2_USER}}}", _PAGE_POSTS):
        name = f"{page[-1]['tweet']['id']}.json"
        users = {row["user"]["id"]: row["user"] for row in page}
        (folder / f"data_{name}").write_text(json.dumps([row["tweet"] for row in page]))
        (folder / f"users_{name}").write_text(json.dumps({"users": list(users.values())}))


def _write_bdfr(connection, folder):
    folder.mkdir()
    comment = "{author: account_name, id: post_id, score: like_count, subreddit: subreddit, body: text, created_utc: epoch(posted_at)}"
    for first, *comments in _groups(connection, comment, _THREAD_POSTS):
        for place, one in enumerate(comments):
            one["replies"] = comments[3 * place + 1 : 3 * place + 4]
        first["title"] = first.pop("body")
        (folder / f"{first['id']}.json").write_text(json.dumps(first | {"comments": comments[:1]}))


def _write_workbook(connection, path):
    book = openpyxl.Workbook(write_only=True)
    rows = connection.execute(
        "select post_id, account_id, posted_at, text, is_repost, link as urls from simulated_posts"
    )
    header = [column[0] for column in rows.description]
    while group := rows.fetchmany(_SHEET_POSTS):
        sheet = book.create_sheet()
        for row in [header, *group]:
            sheet.append(row)
    book.save(path)


TOOL_WRITERS = _QUERIES | {
    "telegram.json": _write_telegram,
    "academictwitter": _write_academictwitter,
    "bdfr": _write_bdfr,
    "workbook.xlsx": _write_workbook,
}


def _api_time(text):
    return datetime.strptime(text, _API_TIME)


def _items(text, separator):
    return text.split(separator) if text else []


def _lines(path):
    return map(json.loads, path.open(encoding="utf-8"))


def _zeeschuimer(path):
    for record in _lines(path):
        tweet = record["data"]
        legacy, user = tweet["legacy"], tweet["core"]["user_results"]["result"]
        entities, reposted = legacy["entities"], legacy["retweeted_status_id_str"]
        yield (
            tweet["rest_id"], user["rest_id"], _api_time(legacy["created_at"]), legacy["full_text"], bool(reposted),
            [u["expanded_url"] for u in entities["urls"]], [t["text"] for t in entities["hashtags"]],
            [m["id_str"] for m in entities["user_mentions"]], ANCHOR.sub("", tweet["source"]), legacy["lang"], reposted, None,
            legacy["favorite_count"], user["core"]["screen_name"], user["profile_bio"]["description"],
            _api_time(user["core"]["created_at"]), *user["relationship_counts"].values(),
        )  # fmt: skip


def _snscrape(path):
    for r in _lines(path):
        original, user = r["retweetedTweet"], r["user"]
        yield (
            str(r["id"]), str(user["id"]), iso_time(r["date"]), r["rawContent"], bool(original),
            [link["url"] for link in (original or r)["links"]], r["hashtags"], [m["id"] for m in r["mentionedUsers"]], r["sourceLabel"],
            r["lang"], original and original["id"], None, r["likeCount"], user["username"], user["rawDescription"],
            iso_time(user["created"]), user["followersCount"], user["friendsCount"],
        )  # fmt: skip


def _fourcat(path):
    for r in table_rows(path):
        yield (
            r["id"], r["author_id"], epoch_time(r["unix_timestamp"]), r["body"], r["is_retweet"] == "yes",
            *(_items(r[name], ",") for name in ("urls", "hashtags", "mentions")), r["source"], r["language_guess"], None, None,
            int(r["like_count"]), r["author"], *[None] * 4,
        )  # fmt: skip


def _twint(path):
    for r in table_rows(path):
        moment = datetime.fromisoformat(f"{r['date']} {r['time']}{r['timezone']}").astimezone(UTC).replace(tzinfo=None)
        yield (
            r["id"], r["user_id"], moment, r["tweet"], r["retweet"] == "true",
            *(ast.literal_eval(r[name]) for name in ("urls", "hashtags", "mentions")), None, r["language"], None, None,
            int(r["likes_count"]), r["username"], *[None] * 4,
        )  # fmt: skip


def _tcat(path):
    for r in table_rows(path):
        yield (
            r["id"], r["from_user_id"], epoch_time(r["time"]), r["text"], r["text"].startswith("RT @"),
            _items(r["urls_followed"] or r["urls_expanded"], "; "), _items(r["hashtags"], "; "), _items(r["mentions"], "; "), r["source"],
            r["lang"], None, None, int(r["favorite_count"]), r["from_user_name"], r["from_user_description"],
            iso_time(r["from_user_created_at"]), int(r["from_user_followercount"]), int(r["from_user_friendcount"]),
        )  # fmt: skip


def _minet(path):
    for r in table_rows(path):
        yield (
            r["id"], r["user_id"], epoch_time(r["timestamp_utc"]), r["text"], bool(r["retweeted_id"]),
            *(_items(r[name], "|") for name in ("links", "hashtags", "mentioned_ids")), r["source_name"], r["lang"], r["retweeted_id"],
            None, int(r["like_count"]), r["user_screen_name"], r["user_description"], epoch_time(r["user_timestamp_utc"]),
            int(r["user_followers"]), int(r["user_friends"]),
        )  # fmt: skip


def _reddit_post(post_id, author, moment, text, score):
    return (post_id, author, moment, text, False, LINK.findall(text), [], [], *[None] * 4, score, *[None] * 5)


def _pushshift_dumps(path):
    for r in table_rows(path):
        post_id = re.search(r"/comments/\w+/[^/]*/(\w+)", r["link"])[1]
        yield _reddit_post(post_id, r["author"].removeprefix("u/"), iso_time(r["created"]), r["body"], int(r["score"]))


def _bdfr(folder):
    for path in folder.iterdir():
        waiting = [json.loads(path.read_text())]
        while waiting:
            r = waiting.pop()
            waiting += r.get("comments") or r.get("replies") or []
            yield _reddit_post(
                r["id"], r["author"], epoch_time(r["created_utc"]), r.get("body") or r["title"], r["score"]
            )


def _bluesky(path):
    for r in _lines(path):
        record, author = r["record"], r["author"]
        features = [feature for facet in record["facets"] for feature in facet["features"]]
        yield (
            r["uri"], author["did"], iso_time(record["createdAt"]), record["text"], False,
            *([one[key] for one in features if key in one] for key in ("uri", "tag", "did")), None, record["langs"][0], None, None,
            r["likeCount"], author["handle"], None, iso_time(author["createdAt"]), None, None,
        )  # fmt: skip


def _telegram(path):
    chat = json.loads(path.read_text())
    for r in chat["messages"]:
        parts = r["text"] if isinstance(r["text"], list) else [r["text"]]
        text = "".join(part if isinstance(part, str) else part["text"] for part in parts)
        links = [part["text"] for part in parts if isinstance(part, dict)] or LINK.findall(text)
        yield (
            f"{chat['id']}/{r['id']}", r["from_id"], epoch_time(r["date_unixtime"]), text, "forwarded_from" in r, links,
            TAG.findall(text), MENTION.findall(text), *[None] * 5, r["from"], *[None] * 4,
        )  # fmt: skip


def _academictwitter(folder):
    for path in folder.glob("data_*"):
        users = {user["id"]: user for user in json.loads(path.with_name(f"users{path.name[4:]}").read_text())["users"]}
        for r in json.loads(path.read_text()):
            reposted = next((one["id"] for one in r["referenced_tweets"]), None)
            entities, user = r["entities"], users[r["author_id"]]
            yield (
                r["id"], r["author_id"], iso_time(r["created_at"]), r["text"], bool(reposted),
                [u["expanded_url"] for u in entities["urls"]], [t["tag"] for t in entities["hashtags"]],
                [m["id"] for m in entities["mentions"]], r["source"], r["lang"], reposted, None, r["public_metrics"]["like_count"],
                user["username"], user["description"], iso_time(user["created_at"]), *user["public_metrics"].values(),
            )  # fmt: skip


def _workbook(path):
    for sheet in pd.read_excel(path, sheet_name=None, dtype=object, keep_default_na=False).values():
        for post_id, account_id, moment, text, is_repost, link in sheet.itertuples(index=False):
            yield (
                post_id,
                account_id,
                moment,
                text,
                is_repost,
                link.split(),
                TAG.findall(text),
                MENTION.findall(text),
                *[None] * 10,
            )


def tool_rows(path):
    return globals()[f"_{path.stem}"](path)
