"""The analyst's verdicts on accounts: verdicts.csv in the home, which `mark` writes and people may edit."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.lake.account_lists import ACCOUNT, bare_account, read_listed_accounts
from io_pipeline.lake.files import write_text
from io_pipeline.lake.home import Home
from io_pipeline.lake.spreadsheets import as_text
from io_pipeline.lake.user_tables import read_user_text

WITHDRAWN = "unknown"
VERDICTS = ("io", "organic", "overt", WITHDRAWN)
COLUMNS = (ACCOUNT, "platform", "verdict", "note", "marked_at")
Verdict = dict[str, str]
# Its platform and id.
Account = tuple[str, str]


def read_verdict_table(path: Path) -> list[Verdict]:
    """Each row has all of COLUMNS, and any others of the file. A cell may be empty."""
    rows = [dict.fromkeys(COLUMNS, "") | row for row in read_listed_accounts(path)]
    for row in rows:
        row["verdict"] = row["verdict"].lower()
        if row["verdict"] not in ("", *VERDICTS):
            raise UserError(f"{path} gives {row[ACCOUNT]} the verdict {row['verdict']!r}. Use {', '.join(VERDICTS)}.")
    return rows


def read_verdicts(home: Home) -> list[Verdict]:
    rows = read_verdict_table(home.verdicts_file) if home.verdicts_file.exists() else []
    if blank := [row[ACCOUNT] for row in rows if not row["verdict"]]:
        raise UserError(f"{home.verdicts_file} gives {blank[0]} no verdict. Use {', '.join(VERDICTS)}.")
    return rows


def write_verdicts(home: Home, rows: list[Verdict]) -> None:
    """The columns and comment lines that the user added stay."""
    path = home.verdicts_file
    text = io.StringIO()
    text.writelines(re.findall(r"(?m)^#.*\n", read_user_text(path)) if path.exists() else [])
    columns = dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)])
    # In quotes, an id that starts with # is no comment.
    writer = csv.DictWriter(text, columns, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({name: as_text(value) for name, value in row.items()} for row in rows)
    write_text(path, text.getvalue())


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


class AccountIndex:
    """Finds accounts as people name them: by id, or else by id or name in any case, with or without @ or u/."""

    def __init__(self, accounts: Iterable[tuple[str, str, str | None]]) -> None:
        """From each account's platform, id and name."""
        self._by_id = defaultdict(set)
        self._by_any_name = defaultdict(set)
        for platform, account_id, name in accounts:
            self._by_id[account_id].add((platform, account_id))
            self._by_any_name[_folded(account_id)].add((platform, account_id))
            if isinstance(name, str):
                self._by_any_name[_folded(name.lstrip("@"))].add((platform, account_id))

    def find(self, row: Verdict) -> Account | None:
        given = row[ACCOUNT]
        bare = bare_account(given)
        for accounts in (self._by_id.get(given), self._by_id.get(bare), self._by_any_name.get(_folded(bare))):
            found = sorted(one for one in accounts or () if row["platform"].lower() in ("", one[0]))
            if len(found) > 1:
                choices = " or ".join(f"{account_id} on {platform}" for platform, account_id in found)
                raise UserError(
                    f"{given} could be {choices}. Give the id, or a table with the columns account_id and platform."
                )
            if found:
                return found[0]
        return None


def by_account(rows: Iterable[tuple[Account, Verdict]], source: object) -> dict[Account, Verdict]:
    """Refuses two different verdicts on one account."""
    verdicts: dict[Account, Verdict] = {}
    for account, row in rows:
        if (earlier := verdicts.setdefault(account, row)["verdict"]) != row["verdict"]:
            raise UserError(f"{source} calls {account[1]} both {earlier} and {row['verdict']}. Keep one.")
    return verdicts
