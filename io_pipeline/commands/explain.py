"""`io-pipeline explain`."""

from typing import Any

from io_pipeline.errors import UserError, printable
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.notices import warn_of
from io_pipeline.pipeline.tables.ranking import BY_COORDINATION
from io_pipeline.pipeline.tables.scores_study import CAUTION, NOT_ATTRIBUTION
from io_pipeline.report.briefs import Row
from io_pipeline.report.evidence import ACCOUNT, PAIR, explain, fairness_note, in_time_order, reasons_of, records
from io_pipeline.report.phrases import about, counted, excerpt

_POST_LENGTH = 280


def _say(line: str = "") -> None:
    print(printable(line))


def main(account: str | None, other: str | None, cluster: int | None, campaign: str | None) -> None:
    if (account is None) == (cluster is None):
        raise UserError("Name either an account or a --cluster.")
    if campaign and cluster is None:
        raise UserError("--campaign goes with --cluster.")
    lake = Lake(Home.locate())
    warn_of(lake, "account_scores")
    if account is not None:
        _explain_account(lake, account, other)
    elif cluster is not None:
        from io_pipeline.commands.explain_cluster import print_clusters

        print_clusters(lake, cluster, campaign)


def _rows_of(account: Row, rows: Any) -> list[Row]:
    return [row for row in records(rows) if all(row[key] == account[key] for key in ACCOUNT)]


def _explain_account(lake: Lake, account: str, other: str | None) -> None:
    evidence = explain(lake, account, other)
    for row in records(evidence.accounts):
        ties = _rows_of(row, evidence.ties)
        shares = _rows_of(row, in_time_order(evidence.co_shares))
        _print_account(row, len(ties), lake.campaigns[row["campaign"]].simulated)
        _print_pairs(ties, shares)
        if other and not shares:
            _say(f"It shared nothing within a day of {other}.")
        elif not shares:
            _print_latest(_rows_of(row, evidence.latest_posts))
        _say()
        _say(f"{CAUTION} {NOT_ATTRIBUTION if row['method'] == BY_COORDINATION else fairness_note(lake)}")


def _print_account(row: Row, ties: int, is_simulated: bool) -> None:
    name = f" ({row['account_name']})" if row["account_name"] not in (None, row["account_id"]) else ""
    mark = " (simulated)" if is_simulated else ""
    _say(f"{row['account_id']}{name} on {row['platform']}, in {row['campaign']}{mark}")
    flag = "flagged" if row["flagged"] else "not flagged"
    cluster = f", cluster {row['cluster']}" if row["cluster"] else ""
    _say(f"Rank {row['rank']:,}, score {row['score']:.3f}, {flag}, {counted(row['posts'], 'post')}{cluster}")
    if row["known_as"]:
        _say(f"It is already known, as {row['known_as']}.")
    if row["withheld"]:
        _say(f"A flag is withheld. {row['withheld']}")
    for reason in reasons_of(row, ties):
        _say(f"  - {reason}")


def _pair_of(row: Row) -> tuple[str, ...]:
    return tuple(row[key] for key in PAIR)


def _print_pairs(ties: list[Row], shares: list[Row]) -> None:
    """Every tie has a line, and those that were asked for have posts."""
    counts = {
        _pair_of(
            tie
        ): f"{tie['co_shares']:,} within {tie['within_seconds']:,} s, where chance gives {about(tie['expected'])}"
        for tie in ties
    }
    _say()
    for pair in dict.fromkeys([*counts, *map(_pair_of, shares)]):
        _say(f"Co-shares with {pair[-1]}: {counts.get(pair, 'no established tie')}")
        for share in shares:
            if _pair_of(share) == pair:
                _print_share(share)


def _print_share(share: Row) -> None:
    act = "Replies to the same post" if share["kind"] == "reply" else f"The same {share['kind']}"
    _say(f"  {act}, {abs(share['gap_seconds']):,} s apart  {share['url'] or ''}")
    for side in ("other_", "") if share["gap_seconds"] < 0 else ("", "other_"):
        _say(f"    {share[side + 'account_id']}, {_post(share, side)}")


def _print_latest(posts: list[Row]) -> None:
    if posts:
        _say("Latest posts:")
    for post in posts:
        _say(f"  {_post(post)}")


def _post(row: Row, side: str = "") -> str:
    return f"{row[side + 'posted_at']} UTC [{row[side + 'post_id'] or ''}]: {excerpt(row[side + 'text'], _POST_LENGTH)}"
