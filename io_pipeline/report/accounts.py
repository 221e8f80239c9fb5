"""The data of the report's account table."""

from typing import Any

import pandas as pd

from io_pipeline.lake.database import Database
from io_pipeline.report.evidence import ACCOUNT, PAIR, gather

# Every account has a row, but the file would grow too large if all had their posts in it.
ACCOUNTS_WITH_POSTS, ACCOUNTS_WITH_REASONS = 500, 5000
_TEXT_LENGTH = 300


def _lists(rows: pd.DataFrame) -> list[list[Any]]:
    return rows.astype(object).where(rows.notna(), None).to_numpy().tolist()


def _short(rows: pd.DataFrame, *names: str) -> pd.DataFrame:
    texts = {name: rows[name].astype("str").str[:_TEXT_LENGTH] for name in names}
    return rows.assign(posted_at=rows["posted_at"].dt.strftime("%Y-%m-%d %H:%M:%S"), **texts)


def account_data(database: Database, scores: pd.DataFrame) -> dict[str, Any]:
    """`rows` has a short list for each account, and `details` more for the leading ones, by row number."""
    places, labels = pd.factorize(scores["campaign"] + " · " + scores["platform"])
    notes = scores["withheld"].fillna("") + (" Already known as " + scores["known_as"].astype("str") + ".").fillna("")
    notes += (" Marked " + scores["verdict"].astype("str") + ".").fillna("")
    note_codes, note_texts = pd.factorize(notes)
    rows = scores.assign(
        place=places, name=scores["account_name"].where(scores["account_name"] != scores["account_id"]),
        score=scores["score"].round(4), flagged=scores["flagged"].astype(int), note=note_codes,
    )  # fmt: skip
    leading = scores.sort_values("rank", kind="stable")
    details: dict[int, dict[str, Any]] = {
        int(row): {"reasons": list(reasons), "ties": [], "posts": []}
        for row, reasons in leading["reasons"].head(ACCOUNTS_WITH_REASONS).items()
    }
    evidence = gather(database, leading.head(ACCOUNTS_WITH_POSTS), ties=3, posts=3)
    row_of = dict(
        zip(evidence.accounts[ACCOUNT].itertuples(index=False, name=None), evidence.accounts.index, strict=True)
    )
    shares: dict[tuple[str, ...], list[list[Any]]] = {}
    for share in _lists(
        _short(evidence.co_shares, "text", "other_text")[
            [*PAIR, "posted_at", "kind", "gap_seconds", "url", "text", "other_text"]
        ]
    ):
        shares.setdefault(tuple(share[:5]), []).append(share[5:])
    for tie in _lists(evidence.ties[[*PAIR, "co_shares", "within_seconds", "expected"]]):
        details[row_of[tuple(tie[:3])]]["ties"].append([*tie[4:], shares.get(tuple(tie[:5]), [])])
    for post in _lists(_short(evidence.latest_posts, "text")[[*ACCOUNT, "posted_at", "text"]]):
        details[row_of[tuple(post[:3])]]["posts"].append(post[3:])
    return {
        "places": list(labels),
        "notes": list(note_texts),
        "rows": _lists(rows[["rank", "account_id", "name", "place", "score", "flagged", "posts", "cluster", "note"]]),
        "details": details,
    }
