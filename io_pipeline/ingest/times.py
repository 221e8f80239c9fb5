"""How a file's times are to be read: the order of day and month, and the zones that its abbreviations stand for."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from io_pipeline.errors import UserError
from io_pipeline.lake.campaigns import timezone_places

_NAMES_BY_OFFSET = {
    "-10:00": "HST", "-09:00": "AKST", "-08:00": "AKDT", "-07:00": "PDT MST", "-06:00": "MDT", "-05:00": "EST CDT",
    "-04:00": "EDT", "-03:00": "BRT ART", "+00:00": "UTC GMT WET", "+01:00": "CET MEZ WEST BST WAT",
    "+02:00": "CEST MESZ EET SAST CAT", "+03:00": "EEST EAT IDT", "+03:30": "IRST", "+04:30": "IRDT", "+05:00": "PKT",
    "+07:00": "ICT WIB", "+08:00": "HKT SGT PHT AWST WITA", "+09:00": "JST KST WIT", "+09:30": "ACST", "+10:00": "AEST",
    "+10:30": "ACDT", "+11:00": "AEDT", "+12:00": "NZST", "+13:00": "NZDT",
    # Moscow's offset has changed under one name.
    "Europe/Moscow": "MSK",
}  # fmt: skip
ZONE_NAMES = {name: offset for offset, names in _NAMES_BY_OFFSET.items() for name in names.split()}


@dataclass(frozen=True)
class _Meaning:
    offset: str
    example: str
    # The other name of the same zone, which settles it if the file has that too.
    partner: str | None = None


_AMBIGUOUS = {
    "IST": [_Meaning("+05:30", "Asia/Kolkata"), _Meaning("+02:00", "Asia/Jerusalem", "IDT"), _Meaning("+01:00", "Europe/Dublin")],
    "CST": [_Meaning("-06:00", "America/Chicago", "CDT"), _Meaning("+08:00", "Asia/Shanghai"), _Meaning("-05:00", "America/Havana")],
    "PST": [_Meaning("-08:00", "America/Los_Angeles", "PDT"), _Meaning("+08:00", "Asia/Manila")],
    "AST": [_Meaning("-04:00", "America/Halifax"), _Meaning("+03:00", "Asia/Riyadh")],
}  # fmt: skip


@dataclass(frozen=True)
class TimeRules:
    date_order: str | None
    # For times that name no zone.
    timezone: str | None
    # What the file's ambiguous abbreviations stand for.
    settled_names: dict[str, str] = field(default_factory=dict)

    def parameters(self) -> dict[str, Any]:
        names = ZONE_NAMES | self.settled_names
        return {
            "date_order": self.date_order,
            "timezone": self.timezone,
            "zone_names": list(names),
            "offsets": list(names.values()),
            "places": " ".join(timezone_places()),
        }


def ambiguous_among(names: Collection[str]) -> list[str]:
    return sorted(_AMBIGUOUS.keys() & names)


def _offsets_of(timezone: str) -> set[str]:
    """In winter and in summer."""
    if re.fullmatch(r"[+-]\d\d:\d\d", timezone):
        return {timezone}
    return {datetime(2024, month, 15, tzinfo=ZoneInfo(timezone)).isoformat()[-6:] for month in (1, 7)}


def settle_names(dump: object, names: Collection[str], timezone: str | None) -> dict[str, str]:
    """The offset of each ambiguous one among a file's abbreviations."""
    settled = {}
    for name in ambiguous_among(names):
        meanings = _AMBIGUOUS[name]
        chosen = [one for one in meanings if timezone and one.offset in _offsets_of(timezone)]
        if not (fitting := chosen or [one for one in meanings if one.partner in names]):
            options = " or ".join(f"--timezone {one.example}" for one in meanings)
            raise UserError(f"{dump} has times in {name}, which names several zones. Say which: {options}.")
        settled[name] = fitting[0].offset
    return settled


def settle_date_order(dump: object, example: str, day_first: str | None, month_first: str | None) -> str:
    """From a date of the file that can only be day-first, and one that can only be month-first."""
    if bool(day_first) != bool(month_first):
        return "day-first" if day_first else "month-first"
    cause = (
        f"mixes day-first dates ({day_first}) with month-first ones ({month_first})"
        if day_first
        else f"has dates such as {example.strip()}, and all of them fit both day-first and month-first"
    )
    raise UserError(
        f"{dump} {cause}. Say which with --date-order day-first or month-first (`date_order:` in campaigns.yaml)."
    )
