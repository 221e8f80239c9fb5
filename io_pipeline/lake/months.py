"""Months, written YYYY-MM."""

from datetime import UTC, datetime

FIRST_MONTH = "2005-01"


def shift_month(month: str, by: int) -> str:
    year, index = divmod(int(month[:4]) * 12 + int(month[5:]) - 1 + by, 12)
    return f"{year}-{index + 1:02d}"


def months_between(first: str, last: str) -> list[str]:
    """Both included."""
    count = (int(last[:4]) - int(first[:4])) * 12 + int(last[5:]) - int(first[5:]) + 1
    return [shift_month(first, step) for step in range(count)]


def first_second(month: str) -> int:
    return int(datetime(int(month[:4]), int(month[5:]), 1, tzinfo=UTC).timestamp())
