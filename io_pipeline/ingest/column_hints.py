"""What to say when a file's columns are not known. A column is proposed only if its values fit, and is never chosen for the user."""

import re
import shlex
from collections.abc import Callable, Iterable
from typing import Any

from io_pipeline.errors import UserError
from io_pipeline.ingest.records import plain_name

# For each dotted name, its value in each sampled record. That is None where the record has none.
Columns = dict[str, list[Any]]

_FITTING_SHARE = 0.9
_NAMES_SHOWN = 20
_CANDIDATES_SHOWN = 4
_VALUE_LENGTH = 32
_ACCOUNT_WORDS = re.compile(
    r"user|author|account|name|handle|sender|poster|owner|channel|who|(^|[._])(from|by|did|uid)($|[._])"
)
# Such a column is about somebody or something else, whatever it holds.
_ABOUT_OTHERS = re.compile(
    r"retweet|repost|quot|repl|mention|forward|parent|target|agent|collect|scrap|crawl|(^|[._])(to|rt)($|[._])"
)
_ABOUT_A_PROFILE = re.compile(
    r"count($|[._])|follow|friend|verified|lang|location|descr|bio|image|avatar|zone|offset|created|url"
)
_DATE = re.compile(
    r"(?i)\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|1\d{9}(\d{3}){0,3}([.,]\d+)?$|(3[89]|4\d)\d{3}[.,]\d+$"
    r"|.{0,16}\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.{0,25}\b(20)?\d\d\b).{0,32}$"
)
_OBJECT = re.compile(r"""\s*\[?\s*\{\s*['"]""")
_ZONE = re.compile(r"(UTC|GMT)?[+-]\d\d?(:?\d\d)?|[A-Z]{3,5}|\w+/[\w/+-]+")
_ZONE_WORDS = re.compile(r"(.+_)?(time_?zone|tz|zone|offset)")


def listed(names: list[str]) -> str:
    return ", ".join(name[:40] for name in names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")


def _given(values: list[Any]) -> list[Any]:
    return [value for value in values if value not in (None, "", [], "[]")]


def _mostly(values: list[Any], fits: Callable[[str], Any]) -> bool:
    fitting = [value for value in _given(values) if not isinstance(value, list | dict | bool) and fits(str(value))]
    return bool(fitting) and len(fitting) >= _FITTING_SHARE * len(values)


def _is_account(value: str) -> bool:
    is_other = "://" in value or value.lower() in ("true", "false", "yes", "no") or _OBJECT.match(value)
    is_rounded = re.fullmatch(r"\d[.,]\d+[eE]\+\d+", value)
    return len(value) <= 100 and value.count(" ") < 4 and not (is_other or is_rounded)


def _is_named_like_an_account(name: str) -> bool:
    is_about_something_else = _ABOUT_OTHERS.search(name) or _ABOUT_A_PROFILE.search(name.replace("account", ""))
    return bool(_ACCOUNT_WORDS.search(name)) and not is_about_something_else


def _may_name_a_time(name: str) -> bool:
    return not (_ABOUT_OTHERS.search(name) or _ACCOUNT_WORDS.search(name) or name.endswith("id"))


def _account_columns(columns: Columns) -> list[str]:
    """Ids before names, which can change."""
    names = [
        name for name in columns if _is_named_like_an_account(plain_name(name)) and _mostly(columns[name], _is_account)
    ]
    return sorted(names, key=lambda name: not plain_name(name).endswith("id"))


def _time_columns(columns: Columns) -> list[str]:
    return [name for name in columns if _may_name_a_time(plain_name(name)) and _mostly(columns[name], _DATE.match)]


def _examples(values: list[Any]) -> str:
    distinct = list(dict.fromkeys(str(value) for value in _given(values)))
    return (
        ", ".join(value if len(value) <= _VALUE_LENGTH else f"{value[:_VALUE_LENGTH]}…" for value in distinct[:2])
        or "empty"
    )


def _options(ours: str, names: Iterable[str], columns: Columns) -> str:
    shown = list(names)[:_CANDIDATES_SHOWN]
    return " or ".join(f"--column {shlex.quote(f'{ours}={name}')} ({_examples(columns[name])})" for name in shown)


def missing_columns(dump: object, missing: list[str], columns: Columns) -> UserError:
    needs = {
        "account_id": ("account", "who posted", _account_columns),
        "posted_at": ("time", "when it was posted", _time_columns),
    }
    parts = [
        f"{dump} has no {' or '.join(needs[ours][0] for ours in missing)} column (found: {listed(list(columns))})."
    ]
    for ours in missing:
        _, meaning, candidates = needs[ours]
        if names := candidates(columns):
            parts.append(f"If the values say {meaning}, add {_options(ours, names, columns)}.")
        else:
            values = "; ".join(f"{name[:40]}: {_examples(columns[name])}" for name in list(columns)[:_NAMES_SHOWN])
            parts.append(f"No column plainly says {meaning} ({values}). If one does, name it in --column {ours}=NAME.")
    return UserError(" ".join(parts))


def rounded_accounts(dump: object, theirs: str, example: str, columns: Columns) -> UserError:
    others = _options("account_id", (name for name in _account_columns(columns) if name != theirs), columns)
    return UserError(
        f"{dump} has rounded account ids such as {example} in {theirs}, which would merge different accounts. "
        + (
            f"Export the ids as text or, if the values say who posted, add {others}."
            if others
            else "Export the ids as text."
        )
    )


def require_plain_values(dump: object, ours: str, theirs: str, columns: Columns, takes_lists: bool) -> None:
    """Refuses a column of objects, or of lists where one value is needed."""
    values = _given(columns.get(theirs, []))
    if not takes_lists and any(isinstance(value, list) for value in values):
        raise UserError(
            f"{dump} has lists in {theirs} ({_examples(values)}), and {ours} takes one value. Name another column."
        )
    if values and all(_OBJECT.match(str(value)) for value in values):
        inner = [name for name in columns if name.startswith(f"{theirs}.") and _given(columns[name])]
        if ours == "urls":
            inner = [name for name in inner if all("://" in str(value) for value in _given(columns[name]))]
        cure = f"Name the field in them: {_options(ours, inner, columns)}" if inner else "Name a column of plain values"
        raise UserError(
            f"{dump} has whole objects in {theirs} ({_examples(values[:1])}), which {ours} cannot use. {cure}."
        )


def require_no_unused_zone(dump: object, columns: Columns) -> None:
    """For times that name no zone. A column of zones may be theirs, or only that of the authors' profiles."""
    for name, values in columns.items():
        if _ZONE_WORDS.fullmatch(plain_name(name)) and _mostly(
            values, lambda value: _ZONE.fullmatch(value) and value != "UTC"
        ):
            raise UserError(
                f"{dump} has times that name no zone, and a column {name}. If it gives their zone, add "
                f"{_options('utc_offset', [name], columns)}. If not, name the zone, as in --timezone UTC."
            )
