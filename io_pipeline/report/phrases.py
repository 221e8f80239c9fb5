"""Small pieces of English."""

from collections.abc import Iterable


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def listed(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def about(number: float) -> str:
    """To two figures, and never as 1.2e+03."""
    if number < 0.01:
        return "under 0.01"
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:g}"


def odds(chance: float) -> str:
    return "under 1 in a billion" if chance < 1e-9 else f"1 in {about(1 / chance)}"


def excerpt(text: str | None, length: int) -> str:
    """With a mark wherever something is left out."""
    if not text:
        return "(no text)"
    cut = f"{text[:length]} [… {len(text) - length:,} more characters]"
    return cut if len(cut) < len(text) else text


def handle(platform: str, name: str) -> str:
    """An id that stands in for a name is not written as one."""
    if name.isdigit():
        return f"account {name}"
    return f"u/{name}" if platform == "reddit" else f"@{name.lstrip('@')}"
