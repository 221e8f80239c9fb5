"""A campaign's filters, as the values and tables that staging takes."""

from pathlib import Path
from typing import Any

from io_pipeline.errors import UserError
from io_pipeline.lake.account_lists import ACCOUNT, bare_account, read_listed_accounts
from io_pipeline.lake.campaigns import Filters
from io_pipeline.lake.home import Home


def read_account_list(path: Path) -> list[str]:
    """In lower case, and without `u/` or `@`."""
    if not (rows := read_listed_accounts(path)):
        raise UserError(f"{path} lists no accounts.")
    return sorted({bare_account(row[ACCOUNT]).lower() for row in rows})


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
