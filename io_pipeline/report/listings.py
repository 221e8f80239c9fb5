"""The tables of a cluster's brief. Each has a title, a caption that says how to read it, and its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from io_pipeline.pipeline.tables.cluster_facts import MIN_OTHERS
from io_pipeline.report.briefs import Brief, Row
from io_pipeline.report.phrases import about, odds
from io_pipeline.scoring.collection import duration
from io_pipeline.scoring.traces import TRACE_BY_NAME

ACT_NAMES = {
    "repost": "with the same repost",
    "reply": "with replies to the same post",
    "text": "with the same text",
    "link": "with the same link",
    "hashtag sequence": "with the same hashtags",
}
_POST_KINDS = {"text": "copied text", "repost": "repost"}
_TERM_FORMS = {"hashtag": "#{}", "subreddit": "r/{}", "site": "{}", "link": "{}", "phrase": "“{}”", "client": "{}"}


class Person(NamedTuple):
    platform: str
    account_id: str | None
    name: str


class Quote(NamedTuple):
    text: str | None
    post_id: str | None


class Link(NamedTuple):
    url: str


Cell = str | int | Person | Quote | Link


@dataclass(frozen=True)
class Listing:
    title: str
    caption: str
    columns: tuple[str, ...]
    # From a brief, and about how many rows there is room for.
    rows: Callable[[Brief, int], list[list[Cell]]]


def _member(brief: Brief, platform: str, account_id: str) -> Person:
    return Person(platform, account_id, brief.name_of(platform, account_id))


def _quote(row: Row) -> Quote:
    return Quote(row["text"], row["post_id"])


def _reasons(brief: Brief, room: int) -> list[list[Cell]]:
    rows = sorted(brief.views["cluster_reasons"], key=lambda row: (row["p_value"] is None, -row["accounts"]))
    return [
        [
            row["ground"],
            row["accounts"],
            "not tested" if row["p_value"] is None else odds(row["p_value"]),
            _member(brief, row["platform"], row["account_id"]),
            row["reason"],
        ]
        for row in rows
    ]


def _traces(brief: Brief, room: int) -> list[list[Cell]]:
    def excess(row: Row) -> float:
        return row["matches"] / row["expected_matches"] if row["expected_matches"] else 0

    def against_chance(row: Row) -> list[str]:
        return [about(row["expected_matches"]), about(excess(row))] if excess(row) else ["too few others", ""]

    return [
        [TRACE_BY_NAME[row["trace"]].things, row["accounts"], row["matches"], *against_chance(row)]
        for row in sorted(brief.views["cluster_traces"], key=lambda row: (-excess(row), -row["accounts"]))
    ]


def _counts(row: Row) -> list[Cell]:
    return [row["accounts"], row["posts"], row["other_accounts"]]


def _posts(brief: Brief, room: int) -> list[list[Cell]]:
    return [
        [name, *_counts(row), _quote(row)]
        for kind, name in _POST_KINDS.items()
        for row in brief.content(kind)[: room // 2]
    ]


def _terms(brief: Brief, room: int) -> list[list[Cell]]:
    return [
        [kind, Link(row["item"]) if kind == "link" else form.format(row["item"]), *_counts(row)]
        for kind, form in _TERM_FORMS.items()
        for row in brief.content(kind)[: room // 2]
    ]


def _targets(relation: str) -> Callable[[Brief, int], list[list[Cell]]]:
    return lambda brief, room: [
        [
            Person(row["platform"], row["account_id"], row["name"]),
            row["accounts"],
            row["reposts"],
            row["replies"] + row["mentions"],
            _quote(row),
        ]
        for row in brief.targets(relation)[:room]
    ]


def _acts(brief: Brief, room: int) -> list[list[Cell]]:
    largest = sorted(brief.views["cluster_acts"], key=lambda row: (-row["accounts"], row["seconds"]))[:room]
    return [
        [
            f"{row['started_at']:%Y-%m-%d %H:%M}",
            row["accounts"],
            f"{ACT_NAMES[row['kind']]}, " + (f"in {duration(row['seconds'])}" if row["seconds"] else "at one moment"),
            Link(row["url"]) if row["url"] else _quote(row),
        ]
        for row in sorted(largest, key=lambda row: row["started_at"])
    ]


def _pairs(brief: Brief, room: int) -> list[list[Cell]]:
    return [
        [_member(brief, *first), _member(brief, *second), count]
        for (first, second), count in list(brief.pairs().items())[: room // 2]
    ]


_PUSHED = ("accounts", "posts", "other accounts")
_ADDRESSED = ("reposts", "replies and mentions", "example")
LISTINGS = {
    "reasons": Listing(
        "Why they are grouped",
        "Each test that flagged some of them, with the chance that an independent account shows as much as the middling "
        "one, whose reason is the example. An account is added when it matches the flagged ones in two unrelated ways. "
        "One account can be in several rows.",
        ("accounts that", "number", "by chance", "example", "its reason"),
        _reasons,
    ),
    "traces": Listing(
        "What they have in common",
        "A match is one thing that one pair of them both have. “By chance” is what the collection's accounts in no cluster "
        f"reach, had they as many things each; it takes {MIN_OTHERS} of those that have such things. The cluster was "
        "chosen for being alike, so this describes it and is no test.",
        ("the same", "accounts", "matches", "by chance", "times as many"),
        _traces,
    ),
    "posts": Listing(
        "Posts that they pushed",
        "Those that many of them posted and few others did. A copied text may differ in its links, tags, numbers and a "
        "word or two. “Other accounts” counts the rest of the collection.",
        ("kind", *_PUSHED, "one of the posts"),
        _posts,
    ),
    "terms": Listing(
        "Hashtags, links and phrases that they pushed",
        f"Those that are at least three times as common among them as in the rest of the collection, if that has {MIN_OTHERS} "
        "accounts with posts. A phrase is three words of their own writing, and a client is the program that posted.",
        ("kind", "what", *_PUSHED),
        _terms,
    ),
    "amplified": Listing(
        "Whom they amplified",
        "The accounts that they reposted most. To be amplified is no sign of taking part.",
        ("account", "reposted by", *_ADDRESSED),
        _targets("amplified"),
    ),
    "targeted": Listing(
        "Whom they targeted",
        "The accounts that they answered or named over twice as often as they reposted them. Read the replies: "
        "a count cannot tell an attack from praise.",
        ("account", "addressed by", *_ADDRESSED),
        _targets("targeted"),
    ),
    "acts": Listing(
        "Their largest joint acts",
        "In a joint act, two or more of them share one thing, each within an hour of the last.",
        ("began (UTC)", "accounts", "act", "its link or first post"),
        _acts,
    ),
    "pairs": Listing(
        "Closest pairs",
        "The posts in which the two have the same link, repost, text or post replied to.",
        ("account", "and", "posts in common"),
        _pairs,
    ),
}
