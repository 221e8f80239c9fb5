"""What the detector is given, and what each of its tests returns. Times are seconds since 1970."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from io_pipeline.scoring.traces import TRACE_BY_NAME, Trace

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def resolution_of(seconds: np.ndarray) -> np.ndarray:
    """The unit that each time may have been rounded to, whatever its file claims.

    An exact time that happens to be round loses a little weight. So do posts scheduled for the full hour, as they should.
    """
    return np.select([seconds % unit == 0 for unit in (DAY, HOUR, MINUTE)], [DAY, HOUR, MINUTE], 1)


@dataclass(frozen=True)
class Collection:
    # By node: account_id, account_name, account_description, created_second, follower_count and posts.
    accounts: pd.DataFrame
    # By post, in order of node and time: node, post_key, second, is_repost, has_link, and the letters of its wording.
    posts: pd.DataFrame
    # For each trace in use, rows of node and item. Those of a post have post and second too, and perhaps
    # published_second: when the item itself appeared.
    acts: dict[str, pd.DataFrame]

    @property
    def size(self) -> int:
        return len(self.accounts)

    def traces(self, is_wanted: Callable[[Trace], bool]) -> list[Trace]:
        return [TRACE_BY_NAME[name] for name, acts in self.acts.items() if len(acts) and is_wanted(TRACE_BY_NAME[name])]

    @cached_property
    def shares(self) -> dict[str, pd.DataFrame]:
        """Each account's first act on each item, so that a daily template is one thing.

        `column` numbers the items from 0, and `holders` counts the accounts that have each.
        """
        shares = {}
        for name, acts in self.acts.items():
            first = acts.drop_duplicates(["node", "item"])
            columns = pd.factorize(first["item"])[0]
            shares[name] = first.assign(column=columns, holders=np.bincount(columns)[columns])
        return shares

    @cached_property
    def has_common_link(self) -> np.ndarray:
        """By post: whether another account has one of its links too. Then its words may be the page's own."""
        links = self.shares.get("link")
        if links is None:
            return np.zeros(len(self.posts), bool)
        acts = self.acts["link"]
        is_common = acts["item"].isin(links.loc[links["holders"] > 1, "item"])
        return self.posts.index.isin(acts.loc[is_common, "post"])

    @cached_property
    def created(self) -> pd.Series:
        """By node, for the accounts whose creation is known and in use."""
        known = self.accounts["created_second"].dropna().astype(np.int64)
        return known if "creation" in self.acts else known[:0]


def _no_rows(**types: str) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in types.items()})


@dataclass(frozen=True)
class Signs:
    """What one test found."""

    # node, reason and surprise: -log10 of the chance that an independent account would show as much.
    accounts: pd.DataFrame = field(default_factory=lambda: _no_rows(node="int64", surprise="float64", reason="str"))
    # node and other: the accounts with which it shows that. Ties have their counts too, and `is_cited`
    # marks the one that the reason names.
    links: pd.DataFrame = field(default_factory=lambda: _no_rows(node="int64", other="int64"))


def sittings_of(posts: pd.DataFrame, pause_seconds: int) -> pd.Series:
    """For rows in order of node and second: a number that is the same until an account pauses for so long."""
    return (posts.groupby("node")["second"].diff().fillna(np.inf) >= pause_seconds).cumsum().rename("sitting")


def duration(seconds: float) -> str:
    for unit, name in ((DAY, "days"), (HOUR, "hours"), (MINUTE, "minutes")):
        if seconds >= 2 * unit:
            return f"{seconds / unit:.0f} {name}"
    return {DAY: "a day", HOUR: "an hour", MINUTE: "a minute"}.get(int(seconds), f"{seconds:.0f} seconds")
