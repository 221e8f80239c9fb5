"""The data of the report's account table and account pages."""

from collections import defaultdict
from typing import Any

import pandas as pd

from io_pipeline.lake.database import Database
from io_pipeline.report.briefs import Row
from io_pipeline.report.evidence import ACCOUNT, PAIR, gather, in_time_order, reasons_of, records
from io_pipeline.report.payload import Numbering, size_of
from io_pipeline.report.phrases import about
from io_pipeline.scoring.collection import duration

# Of each collection, beside those that are flagged, tied, marked or suggested.
_LEADING_UNFLAGGED = 300
# No more than these would fit into the file.
_MOST_DETAILED = 15_000
# Up to so many accounts, each has the posts of three partners. Beyond, of one.
_FEW_ACCOUNTS = 3000


def account_table(scores: pd.DataFrame) -> dict[str, Any]:
    """By column. A row's `state` is a number in `states`, which holds what many rows have in common."""
    state_columns = ["campaign", "platform", "flagged", "verdict", "withheld", "known_as", "method"]
    by_state = scores.groupby(state_columns, dropna=False, sort=False)
    return {
        "states": records(by_state.head(1)[state_columns]),
        "state": by_state.ngroup().tolist(),
        "id": scores["account_id"].tolist(),
        "name": scores["account_name"].where(scores["account_name"] != scores["account_id"]).fillna("").tolist(),
        "rank": scores["rank"].tolist(),
        "score": scores["score"].round(3).tolist(),
        "posts": scores["posts"].tolist(),
        "cluster": scores["cluster"].fillna(0).tolist(),
    }


def _worth_details(scores: pd.DataFrame, ties: pd.DataFrame) -> pd.DataFrame:
    """The flagged first, and by turns from each cluster, so that a large one cannot crowd the others out."""
    is_tied = scores["account_id"].isin(pd.concat([ties["account_a"], ties["account_b"]]).unique())
    is_noted = scores[["verdict", "suggested", "withheld", "cluster"]].notna().any(axis=1)
    is_leading = (~scores["flagged"]).groupby(scores["campaign"]).cumsum() <= _LEADING_UNFLAGGED
    wanted = scores[scores["flagged"] | is_tied | is_noted | is_leading]
    turns = wanted.groupby(["campaign", "flagged", "cluster"], dropna=False).cumcount()
    return wanted.assign(turn=turns).sort_values(["flagged", "turn", "rank"], ascending=[False, True, True])


def _by_account(rows: pd.DataFrame) -> dict[tuple[str, ...], list[Row]]:
    grouped = defaultdict(list)
    for row in records(rows):
        grouped[tuple(row[key] for key in ACCOUNT)].append(row)
    return grouped


def account_details(
    database: Database, scores: pd.DataFrame, ties: pd.DataFrame, numbering: Numbering, room_bytes: int
) -> dict[int, dict[str, Any]]:
    """By row: reasons, partners and posts, for as many accounts as there is room for."""
    wanted = _worth_details(scores, ties).head(_MOST_DETAILED)
    is_few = len(wanted) <= _FEW_ACCOUNTS
    evidence = gather(database, wanted, partners=3 if is_few else 1, posts=3 if is_few else 2)
    profiles = {(row["platform"], row["account_id"]): row for row in database.rows("report/profiles")}
    own_ties = _by_account(evidence.ties)
    partners = _by_account(evidence.partners)
    shares = _by_account(in_time_order(evidence.co_shares))
    latest = _by_account(evidence.latest_posts)

    def partner(row: Row) -> int:
        return numbering.rows[row["campaign"], row[PAIR[3]], row[PAIR[4]]]

    def post(row: Row, side: str = "") -> list[Any]:
        return [
            f"{row[side + 'posted_at']:%Y-%m-%d %H:%M:%S}",
            numbering.post(row[side + "text"]),
            row[side + "post_id"],
        ]

    details = {}
    earlier_text_bytes = numbering.text_bytes
    for account in records(wanted):
        key = tuple(account[name] for name in ACCOUNT)
        profile = profiles.get(key[1:], {})
        parts = {
            "reasons": [numbering.text(reason) for reason in reasons_of(account, len(own_ties[key]))],
            "created": profile.get("created_on"),
            "followers": profile.get("follower_count"),
            "description": numbering.post(profile["description"]) if profile.get("description") else None,
            "ties": [
                [partner(tie), tie["co_shares"], duration(tie["within_seconds"]), about(tie["expected"])]
                for tie in own_ties[key]
            ],
            "partners": [[partner(one), one["things_in_common"]] for one in partners[key]],
            "pairs": [
                [partner(share), share["kind"], share["gap_seconds"], share["url"], post(share), post(share, "other_")]
                for share in shares[key]
            ],
            "latest": [post(one) for one in latest[key] if is_few or not shares[key]],
        }
        own = {name: part for name, part in parts.items() if part not in (None, [])}
        room_bytes -= size_of({key[2]: own})
        if numbering.text_bytes - earlier_text_bytes > room_bytes:
            break
        details[numbering.rows[key]] = own
    return details
