"""The leakage audit: can two sets of accounts be told apart by how they were collected?"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

# A difference in shares that behaviour alone seldom makes.
_LARGE_GAP = 0.5
_SHARES = {
    "time_precision": ("coarse_times", "posts", "of posts lack seconds"),
    "dates_only": ("dates_only", "posts", "of posts lack a time of day"),
    "unexpanded_links": ("unexpanded", "url_shares", "of links are unexpanded"),
    "missing_text": ("with_text", "posts", "of posts have a text"),
    "missing_client": ("with_client", "posts", "of posts name a client"),
    "missing_language": ("with_language", "posts", "of posts state a language"),
    "missing_profile": ("with_profile", "posts", "of posts have a profile"),
}
# These are in any natural sample, or in none, so their absence from one side is the sign.
_ABSENCES = {
    "no_reposts": ("reposts", "posts", "of posts are reposts"),
    "no_replies": ("replies", "posts", "of posts are marked as replies"),
    "no_links": ("url_shares", "posts", "of posts have a link"),
    "hashed_mentions": ("hashed_mentions", "mentioning", "of mentions are hashed"),
}
_RARE, _COMMON = 0.001, 0.05


@dataclass(frozen=True)
class Leak:
    cause: str
    platform: str
    detail: str

    def __str__(self) -> str:
        return f"Leakage audit, {self.cause.replace('_', ' ')} ({self.platform}): {self.detail}."


@dataclass(frozen=True)
class Side:
    """Some accounts' rows of audit/accounts.sql, and their posts by month."""

    name: str
    accounts: pd.DataFrame
    months: pd.Series

    @classmethod
    def of(
        cls,
        name: str,
        accounts: pd.DataFrame,
        months: pd.DataFrame,
        campaigns: Collection[str],
        platforms: Collection[str],
    ) -> Self:
        def own(rows: pd.DataFrame) -> pd.DataFrame:
            return rows[rows["campaign"].isin(campaigns) & rows["platform"].isin(platforms)]

        counts = own(accounts).drop(columns=["campaign", "platform", "account_id"])
        return cls(name, counts, own(months).groupby("month")["posts"].sum())

    def as_data(self) -> dict[str, Any]:
        """Each column is sorted, as only its own sum and spread count."""
        counts = {name: np.sort(column.to_numpy(np.int64)) for name, column in self.accounts.items()}
        return {"name": self.name, "accounts": counts, "months": self.months.to_dict()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(data["name"], pd.DataFrame(data["accounts"]), pd.Series(data["months"]))

    def share(self, part: str, whole: str) -> float:
        total = self.accounts[whole].sum()
        return min(1, self.accounts[part].sum() / total) if total else float("nan")

    @property
    def cap(self) -> int | None:
        """Activity has a long thin tail, so a crowd just under the largest count means that it was cut there."""
        posts = self.accounts["posts"]
        is_crowded = (posts >= 0.9 * posts.max()).sum() >= max(8, 0.01 * len(posts))
        return int(posts.max()) if is_crowded else None


def compare(sides: list[Side], platform: str) -> Iterator[Leak]:
    first, second = sides
    for cause, (part, whole, meaning) in (_SHARES | _ABSENCES).items():
        shares = first.share(part, whole), second.share(part, whole)
        low, high = sorted(shares)
        # An absence says nothing in a sample too small to have shown the thing.
        is_absent = (
            low <= _RARE
            and high >= _COMMON
            and high * min(side.accounts[whole].sum() for side in (first, second)) >= 10
        )
        if is_absent if cause in _ABSENCES else high - low > _LARGE_GAP:
            yield Leak(
                cause, platform, f"{shares[0]:.1%} {meaning} in {first.name}, against {shares[1]:.1%} in {second.name}"
            )
    for side, other in ((first, second), (second, first)):
        usual = other.months[other.months >= 0.02 * other.months.median()].index
        if (outside := side.months[~side.months.index.isin(usual)].sum() / side.months.sum()) > _LARGE_GAP / 2:
            yield Leak(
                "period",
                platform,
                f"{outside:.0%} of the posts in {side.name} are from months that {other.name} do not cover",
            )
            break
    for side, other in ((first, second), (second, first)):
        if side.cap and (beyond := (other.accounts["posts"] > 1.1 * side.cap).sum()):
            detail = f"accounts in {side.name} stop at {side.cap:,} posts, while {beyond:,} in {other.name} have clearly more"
            yield Leak("capped_history", platform, detail)


def audit(accounts: pd.DataFrame, months: pd.DataFrame, sides: dict[str, list[str]]) -> list[Leak]:
    """Compare two named sets of campaigns, on each platform that both are on."""

    def side_of(name: str, platform: str | None) -> Side:
        return Side.of(name, accounts, months, sides[name], [platform] if platform else set(accounts["platform"]))

    first, second = (set(accounts.loc[accounts["campaign"].isin(names), "platform"]) for names in sides.values())
    leaks = [leak for one in sorted(first & second) for leak in compare([side_of(name, one) for name in sides], one)]
    if first and second and not first & second:
        where = ", and ".join(
            f"{name} on {', '.join(sorted(found))}" for name, found in zip(sides, (first, second), strict=True)
        )
        leaks = [
            Leak("platform", "all", f"no platform has both: {where}"),
            *compare([side_of(name, None) for name in sides], "all"),
        ]
    return leaks
