"""Small tables that people save: lists of accounts, domains, links and events."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from io_pipeline.errors import UserError

_MAX_TITLE_ROWS = 10


def read_user_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text


def read_user_table(path: Path) -> list[list[str]]:
    """The rows that are neither blank nor comments, with spaces trimmed."""
    text = re.sub(r'(?m)^(#|"?sep=).*\n', "", read_user_text(path))
    lines = text.splitlines()[:50]
    delimiter = max("\t;|,", key=lambda candidate: sum(candidate in line for line in lines))
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise UserError(f"Cannot read {path}: {error}.") from None
    return [cells for row in rows if any(cells := [cell.strip() for cell in row])]


def header_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.lower())


def column_named(rows: list[list[str]], names: Sequence[str]) -> tuple[int, int] | None:
    """The number of the row after the header, and the place of the column with the first name that matches."""
    for number, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        cells = list(map(header_name, row))
        if name := next((name for name in names if name in cells), None):
            return number + 1, cells.index(name)
    return None
