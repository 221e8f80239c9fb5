"""Lists of accounts as people save them: one id or name a line, or a table with a column of them."""

import re
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.lake.user_tables import column_named, header_name, read_user_table

ACCOUNT = "account_id"
_ACCOUNT_HEADERS = (ACCOUNT, "userid", "user_id", "author", "username", "screen_name", "account", "name")
# What `without_formulas` puts before text that a spreadsheet would run.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+@-])")


def bare_account(text: str) -> str:
    """Without `u/` or `@`, or the `.0` that pandas gives a column with gaps."""
    return re.sub(r"^(\d{1,15})\.0+$", r"\1", re.sub(r"(?i)^(/?u/|@+)", "", text))


def read_listed_accounts(path: Path) -> list[dict[str, str]]:
    """Each row that names an account, by its columns' names. That of the accounts is called `account_id`."""
    rows = [[_FORMULA_GUARD.sub("", cell) for cell in row] for row in read_user_table(path)]
    is_table = any(any(row[1:]) for row in rows)
    # In a bare list, a word such as `name` below the first line is an account.
    header = column_named(rows if is_table else rows[:1], _ACCOUNT_HEADERS)
    if is_table and not header:
        raise UserError(f"{path} has several columns. Name the one with the accounts account_id.")
    start, place = header or (0, 0)
    names = list(map(header_name, rows[start - 1])) if header else [""]
    names[place] = ACCOUNT
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise UserError(f"{path} has two columns named {repeated[0]}.")
    records = []
    for row in rows[start:]:
        if any(row[len(names) :]):
            raise UserError(f"{path} has more cells than column names in the row of {row[place]}.")
        record = dict.fromkeys(names, "") | dict(zip(names, row, strict=False))
        if re.fullmatch(r"(?i)\d([.,]\d+)?e\+\d+|\d{16,}\.0+", record[ACCOUNT]):
            raise UserError(
                f"{path} has rounded ids such as {record[ACCOUNT]}, which match no account. Save the ids as text."
            )
        # Where two files were joined, the header comes again.
        if bare_account(record[ACCOUNT]) and not (header and is_table and row == rows[start - 1]):
            records.append(record)
    return records
