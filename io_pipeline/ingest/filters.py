"""A campaign's filters, as the values and tables that staging takes."""

import csv
from pathlib import Path
from typing import Any

from io_pipeline.errors import UserError
from io_pipeline.lake.campaigns import Filters
from io_pipeline.lake.home import Home

_ACCOUNT_HEADERS = ("account_id", "userid", "user_id", "author", "username", "screen_name", "account", "name")


def read_user_table(path: Path) -> list[list[str]]:
    """The non-blank rows of a small text table that a person saved, with spaces trimmed."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith(("#", "sep="))]
    delimiter = max(",;\t", key=lambda candidate: sum(candidate in line for line in lines[:50]))
    rows = ([cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    return [row for row in rows if any(row)]


def read_account_list(path: Path) -> list[str]:
    """One id or name a line, or a table with a column of them. `u/` and `@` are dropped, and case is ignored."""
    rows = [[cell.lower() for cell in row] for row in read_user_table(path)]
    start, place = 0, 0
    for number, row in enumerate(rows[:10]):
        names = [cell.replace(" ", "_") for cell in row]
        header = next((name for name in _ACCOUNT_HEADERS if name in names), None)
        if header and (number == 0 or len(row) > 1):
            start, place = number + 1, names.index(header)
            break
    else:
        if any(any(row[1:]) for row in rows):
            raise UserError(f"{path} has several columns. Name the one with the accounts account_id.")
    accounts = {row[place].removeprefix("/").removeprefix("u/").lstrip("@") for row in rows[start:] if row[place:]}
    if not accounts - {""}:
        raise UserError(f"{path} lists no accounts.")
    return sorted(accounts - {""})


def account_lists(filters: Filters, home: Home) -> dict[str, list[str]]:
    paths = {"kept_accounts": filters.keep_accounts, "excluded_accounts": filters.exclude_accounts}
    return {name: read_account_list(home.root / path) if path else [] for name, path in paths.items()}


def subreddit_names(names: list[str]) -> list[str]:
    return [name.lower().removeprefix("/").removeprefix("r/") for name in names]


def filter_parameters(filters: Filters) -> dict[str, Any]:
    return {
        "has_kept_accounts": filters.keep_accounts is not None,
        "subreddits": subreddit_names(filters.subreddits),
        "since": filters.since,
        "until": filters.until,
        "sample": filters.sample,
        "seed": str(filters.seed),
    }
