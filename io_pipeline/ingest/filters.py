"""A campaign's filters, as the values and tables that staging takes."""

import re
from pathlib import Path
from typing import Any

from io_pipeline.errors import UserError
from io_pipeline.lake.campaigns import Filters
from io_pipeline.lake.home import Home
from io_pipeline.lake.user_tables import column_named, read_user_table

_ACCOUNT_HEADERS = ("account_id", "userid", "user_id", "author", "username", "screen_name", "account", "name")


def read_account_list(path: Path) -> list[str]:
    """One id or name a line, or a table with a column of them. `u/` and `@` are dropped, and case is ignored."""
    rows = read_user_table(path)
    is_table = any(any(row[1:]) for row in rows)
    # In a bare list, a word such as `name` below the first line is an account.
    header = column_named(rows if is_table else rows[:1], _ACCOUNT_HEADERS)
    if is_table and not header:
        raise UserError(f"{path} has several columns. Name the one with the accounts account_id.")
    start, place = header or (0, 0)
    accounts = {
        row[place].lower().removeprefix("/").removeprefix("u/").lstrip("@") for row in rows[start:] if row[place:]
    }
    if rounded := [account for account in accounts if re.fullmatch(r"\d([.,]\d+)?e\+\d+", account)]:
        raise UserError(f"{path} has rounded ids such as {min(rounded)}, which match no account. Save the ids as text.")
    if not accounts - {""}:
        raise UserError(f"{path} lists no accounts.")
    return sorted(re.sub(r"^(\d+)\.0+$", r"\1", account) for account in accounts - {""})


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
