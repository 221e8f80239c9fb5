"""Records verdicts: all of them, or with any fault none."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.lake.account_lists import ACCOUNT
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.verdicts import (
    COLUMNS,
    VERDICTS,
    WITHDRAWN,
    AccountIndex,
    Verdict,
    by_account,
    read_verdict_table,
    read_verdicts,
    write_verdicts,
)
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.builder import Builder
from io_pipeline.pipeline.declaration import Key
from io_pipeline.pipeline.tables.dumps import dump_files

_NAMES_SHOWN = 5


def _requested(accounts: Sequence[str], verdict: str | None, note: str, file: Path | None) -> list[Verdict]:
    if verdict not in (None, *VERDICTS):
        raise UserError(f"There is no verdict {verdict!r}. Use {', '.join(VERDICTS)}.")
    rows = [dict.fromkeys(COLUMNS, "") | {ACCOUNT: account.strip()} for account in accounts]
    rows += read_verdict_table(file) if file else []
    if not rows:
        raise UserError(f"{file} lists no accounts." if file else "Name an account, or a --file of them.")
    for row in rows:
        if verdict and row["verdict"] not in ("", verdict):
            raise UserError(
                f"{file} calls {row[ACCOUNT]} {row['verdict']}, and --as says {verdict}. Leave out one of them."
            )
        row["verdict"] = row["verdict"] or verdict or ""
        row["note"] = " ".join((row["note"] or note).split())
    if any(row["verdict"] for row in rows):
        # A table that is partly filled in is a review in progress.
        return [row for row in rows if row["verdict"]]
    raise UserError(f"Give the verdict: --as {'|'.join(VERDICTS)}.")


def _accounts_of_collections(lake: Lake) -> AccountIndex:
    names = [name for name, campaign in lake.campaigns.items() if campaign.role == "unlabelled"]
    Builder(lake).build(dump_files, [Key((name,)) for name in names])
    with open_views(lake) as database:
        return AccountIndex(database.run("scores/markable_accounts", collections=names).fetchall())


def mark(lake: Lake, accounts: Sequence[str], verdict: str | None, note: str, file: Path | None) -> list[str]:
    """Returns the verdict on each account."""
    rows = _requested(accounts, verdict, note, file)
    if not lake.campaigns:
        raise UserError(f"{lake.home.root} has no campaigns. Start with io-pipeline add.")
    lake.home.create()
    index = _accounts_of_collections(lake)
    with lake.home.lock("verdicts"):
        kept = [(index.find(row) or (row["platform"], row[ACCOUNT]), row) for row in read_verdicts(lake.home)]
        # A verdict outlives its collection, and can still be withdrawn.
        marked_before = AccountIndex((*account, None) for account, _ in kept)
        found = [index.find(row) or (marked_before.find(row) if row["verdict"] == WITHDRAWN else None) for row in rows]
        if unknown := [row[ACCOUNT] for account, row in zip(found, rows, strict=True) if not account]:
            more = f" and {len(unknown) - _NAMES_SHOWN:,} more" * (len(unknown) > _NAMES_SHOWN)
            raise UserError(
                f"No unlabelled campaign has an account with the id or name {', '.join(unknown[:_NAMES_SHOWN])}{more}. "
                "Nothing was marked."
            )
        given = by_account(zip(filter(None, found), rows, strict=True), file or "The command")
        earlier = dict(kept)
        now = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        new_rows = [
            _updated(earlier.get(account, {}), row) | {ACCOUNT: account[1], "platform": account[0], "marked_at": now}
            for account, row in given.items()
            if row["verdict"] != WITHDRAWN
        ]
        write_verdicts(lake.home, [row for account, row in kept if account not in given] + new_rows)
    return [row["verdict"] for row in given.values()]


def _updated(earlier: Verdict, row: Verdict) -> Verdict:
    """A note stays until another takes its place."""
    return earlier | {"verdict": row["verdict"], "note": row["note"] or earlier.get("note", "")}
