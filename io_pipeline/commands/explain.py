"""`io-pipeline explain`."""

from textwrap import shorten
from typing import Any

from io_pipeline.errors import printable
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.notices import warn_of
from io_pipeline.pipeline.tables.ranking import BY_COORDINATION
from io_pipeline.pipeline.tables.scores_study import CAUTION, NOT_ATTRIBUTION
from io_pipeline.report.evidence import ACCOUNT, PAIR, Evidence, explain, fairness_note


def _say(line: str = "") -> None:
    print(printable(line))


def _records(rows: Any) -> list[dict[str, Any]]:
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


def main(account: str, other: str | None) -> None:
    lake = Lake(Home.locate())
    warn_of(lake, "account_scores")
    evidence = explain(lake, account, other)
    for row in _records(evidence.accounts):
        _print_account(row, lake.campaigns[row["campaign"]].simulated)
        _print_posts(row, evidence, other)
        _say()
        _say(f"{CAUTION} {NOT_ATTRIBUTION if row['method'] == BY_COORDINATION else fairness_note(lake)}")


def _print_account(row: dict[str, Any], is_simulated: bool) -> None:
    name = f" ({row['account_name']})" if row["account_name"] not in (None, row["account_id"]) else ""
    _say(
        f"{row['account_id']}{name} on {row['platform']}, in {row['campaign']}"
        + (" (simulated)" if is_simulated else "")
    )
    cluster = f", cluster {row['cluster']}" if row["cluster"] else ""
    _say(
        f"Rank {row['rank']:,}, score {row['score']:.3f}, {'flagged' if row['flagged'] else 'not flagged'}, {row['posts']:,} posts{cluster}"
    )
    if row["known_as"]:
        _say(f"It is already known, as {row['known_as']}.")
    if row["withheld"]:
        _say(f"A flag is withheld. {row['withheld']}")
    for reason in list(row["reasons"]) or ["Nothing sets it apart."]:
        _say(f"  - {reason}")


def _print_posts(account: dict[str, Any], evidence: Evidence, other: str | None) -> None:
    def own(rows: Any) -> list[dict[str, Any]]:
        return [row for row in _records(rows) if all(row[key] == account[key] for key in ACCOUNT)]

    def text(post: str | None) -> str:
        return shorten(post or "", 280, placeholder="…") or "(no text)"

    ties, shares = {tuple(tie[key] for key in PAIR): tie for tie in own(evidence.ties)}, own(evidence.co_shares)
    for pair in dict.fromkeys([*ties, *(tuple(share[key] for key in PAIR) for share in shares)]):
        tie = ties.get(pair)
        _say()
        counts = (
            f"{tie['co_shares']:,} within {tie['within_seconds']:,} s, where chance gives {tie['expected']:.2g}"
            if tie
            else "no established tie"
        )
        _say(f"Co-shares with {pair[-1]}: {counts}")
        for share in (share for share in shares if tuple(share[key] for key in PAIR) == pair):
            _say(
                f"  {share['posted_at']} UTC, same {share['kind']}, the other {share['gap_seconds']:+,} s  {share['url'] or ''}"
            )
            _say(f"    {share['account_id']} [{share['post_id'] or ''}]: {text(share['text'])}")
            _say(f"    {share['other_account_id']} [{share['other_post_id'] or ''}]: {text(share['other_text'])}")
    if other and not shares:
        _say(f"It shared nothing within a day of {other}.")
    for number, post in enumerate([] if shares else own(evidence.latest_posts)):
        if not number:
            _say("Latest posts:")
        _say(f"  {post['posted_at']} UTC [{post['post_id'] or ''}]: {text(post['text'])}")
