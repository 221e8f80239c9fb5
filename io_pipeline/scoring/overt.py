"""Groups that are coordinated in the open: feeds, newsrooms, an office's several accounts."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from io_pipeline.scoring.collection import Collection

# A feed does hardly anything but post links, and mostly to one site.
_FEED_LINK_SHARE = 0.9
_FEED_SITE_SHARE = 0.7
_FEED_POSTS = 10
# A publisher's accounts carry the same stories. Those of a troll farm that uses one picture site do not.
_FEED_COMMON_SHARE = 0.5
# It takes years to gather this many followers, or a known name.
_KNOWN_FOLLOWERS = 10_000
# The words of a name, parted by capitals, digits or marks.
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")
_MIN_WORD_LETTERS = 3
_MOST = 2 / 3


def _feed(posts: pd.DataFrame, sites: pd.DataFrame, stories: pd.DataFrame) -> str | None:
    is_link = posts["has_link"] & ~posts["is_repost"]
    if len(posts) < _FEED_POSTS * posts["node"].nunique() or not is_link.mean() >= _FEED_LINK_SHARE:
        return None
    is_common = stories.groupby("item")["node"].transform("nunique") > 1
    if stories.loc[is_common, "post"].nunique() < _FEED_COMMON_SHARE * len(posts):
        return None
    # A link that was not expanded has no known site.
    on_one_site = sites["item"].value_counts().iloc[0] / len(sites)
    if on_one_site < _FEED_SITE_SHARE or len(sites) < is_link.sum() / 2:
        return None
    return f"It looks like a publisher's feeds: {is_link.mean():.0%} of its posts are links, {on_one_site:.0%} of them to one site."


def _common_name(accounts: pd.DataFrame) -> str | None:
    """Names that differ only in a number are a batch, and no office."""
    names = accounts.loc[accounts["account_name"] != accounts["account_id"], "account_name"].dropna()
    words = [frozenset(word.lower() for word in _NAME_WORD.findall(name)) for name in names]
    counts = Counter(word for own in set(words) for word in sorted(own) if len(word) >= _MIN_WORD_LETTERS)
    for word, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:1]:
        if count >= max(2, _MOST * len(accounts)):
            return f"It looks like one organisation's accounts: {count} of its {len(accounts)} names have “{word}” in them."
    return None


def _well_known(accounts: pd.DataFrame) -> str | None:
    known = (accounts["follower_count"] >= _KNOWN_FOLLOWERS).sum()
    if known < _MOST * len(accounts):
        return None
    return f"It looks like public accounts: {known} of its {len(accounts)} have {_KNOWN_FOLLOWERS:,} followers or more."


def overt_groups(collection: Collection, groups: pd.Series, is_batch_made: np.ndarray) -> pd.Series:
    """By group, for those that look overt: why. `groups` has the group of each flagged node."""

    def by_group(*tables: pd.DataFrame | None) -> dict[object, pd.DataFrame]:
        own = [rows[rows["node"].isin(groups.index)] for rows in tables if rows is not None]
        rows = pd.concat(own or [collection.posts[:0]], ignore_index=True)
        return dict(iter(rows.groupby(rows["node"].map(groups))))

    posts = by_group(collection.posts)
    sites = by_group(collection.acts.get("domain"))
    stories = by_group(collection.acts.get("link"), collection.acts.get("text"))
    reasons = {}
    for group, members in groups.groupby(groups):
        # No newsroom makes its accounts by script.
        if is_batch_made[members.index].mean() >= 1 - _MOST:
            continue
        accounts = collection.accounts.loc[members.index]
        as_feed = _feed(posts[group], sites[group], stories[group]) if group in sites and group in stories else None
        if reason := as_feed or _common_name(accounts) or _well_known(accounts):
            reasons[group] = reason
    return pd.Series(reasons, dtype="str")
