"""Progress on standard error, so that standard output holds results alone."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def track(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """A bar that appears only once the work has proved slow, and redraws rarely in a log file."""
    seconds = 0.5 if sys.stderr.isatty() else 20
    return tqdm(items, desc=label, delay=2 * seconds, mininterval=seconds, leave=False, **options)
