"""When a cluster's accounts were made and when they post: waves, working hours, and counts in bars."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np

from io_pipeline.report.briefs import Brief

# Days, in order, each with a count.
Days = list[tuple[date, int]]

WORKING_HOURS = 8
# By hours ahead of UTC, in standard time.
CITIES = {
    -10: "Honolulu", -9: "Anchorage", -8: "Los Angeles", -7: "Denver", -6: "Chicago, Mexico City", -5: "New York, Lima",
    -4: "Caracas", -3: "São Paulo, Buenos Aires", 0: "London, Accra", 1: "Berlin, Lagos", 2: "Cairo, Kyiv",
    3: "Moscow, Riyadh", 3.5: "Tehran", 4: "Dubai", 5: "Karachi", 5.5: "Delhi", 6: "Dhaka", 7: "Bangkok, Jakarta",
    8: "Beijing, Manila", 9: "Tokyo, Seoul", 10: "Sydney", 12: "Auckland",
}  # fmt: skip
_WAVE_DAYS = 14
_WAVE_SHARE = 0.15
_MIN_WAVE_ACCOUNTS = 3
# A wave ends where a day has less than this share of its busiest one.
_WAVE_EDGE = 0.1
_MOST_BARS = 160
_DRAWN_SHARE = 0.96
_DAYS_IN_BAR = {1: "day", 7: "week", 28: "four weeks", 91: "13 weeks", 364: "52 weeks"}


@dataclass(frozen=True)
class Wave:
    first: date
    last: date
    accounts: int


def _daily(days: Days) -> np.ndarray:
    """From the first day to the last, with zeros."""
    return np.bincount([(day - days[0][0]).days for day, _ in days], [count for _, count in days]).astype(int)


def waves(creations: Days) -> list[Wave]:
    """The stretches of up to two weeks in which a good part of the accounts were made, in order."""
    counts = _daily(creations)
    least = max(_MIN_WAVE_ACCOUNTS, _WAVE_SHARE * counts.sum())
    in_wave = np.zeros(len(counts), bool)
    while True:
        free = np.where(in_wave, 0, counts)
        start = int(np.convolve(free, np.ones(_WAVE_DAYS, int))[_WAVE_DAYS - 1 :].argmax())
        stretch = free[start : start + _WAVE_DAYS]
        if stretch.sum() < least:
            break
        busy = start + np.flatnonzero(stretch >= _WAVE_EDGE * stretch.max())
        in_wave[busy[0] : busy[-1] + 1] = True
    # Stretches that touch are one wave.
    edges = np.flatnonzero(np.diff(in_wave, prepend=False, append=False)).reshape(-1, 2).tolist()
    origin = creations[0][0]
    return [
        Wave(origin + timedelta(start), origin + timedelta(end - 1), int(counts[start:end].sum()))
        for start, end in edges
    ]


def middle_span(days: Days, share: float) -> tuple[date, date]:
    """The first and last day of the middle `share` of the counts."""
    totals = np.cumsum([count for _, count in days])
    margin = totals[-1] * (1 - share) / 2
    return days[np.searchsorted(totals, margin, "right")][0], days[np.searchsorted(totals, totals[-1] - margin)][0]


def week_of(brief: Brief, column: str) -> np.ndarray:
    """[7, 24], from Monday 00:00 UTC."""
    counts = np.zeros((7, 24), int)
    for row in brief.views["cluster_hours"]:
        counts[row["weekday"] - 1, row["hour"]] = row[column]
    return counts


def working_shares(week: np.ndarray) -> np.ndarray:
    """For each hour, the share of posts in the working day that starts then."""
    by_hour = week.sum(axis=0)
    return sum(np.roll(by_hour, -later) for later in range(WORKING_HOURS)) / by_hour.sum()


def bars(days: Days) -> dict[str, Any] | None:
    """By the shortest stretch of time that gives few enough bars to see."""
    if not days:
        return None
    first, last = middle_span(days, _DRAWN_SHARE)
    # A few strays would squeeze the rest into a handful of bars.
    if (days[-1][0] - days[0][0]).days < max(_MOST_BARS, 3 * (last - first).days):
        first, last = days[0][0], days[-1][0]
    counts = _daily([(day, count) for day, count in days if first <= day <= last])
    width = next((width for width in _DAYS_IN_BAR if len(counts) <= width * _MOST_BARS), max(_DAYS_IN_BAR))
    sums = np.add.reduceat(counts, np.arange(0, len(counts), width))
    return {
        "first": str(first),
        "days": width,
        "unit": _DAYS_IN_BAR[width],
        "counts": sums.tolist(),
        "earlier": sum(count for day, count in days if day < first),
        "later": sum(count for day, count in days if day > last),
    }
