"""Shares of public things, each with its delay: how long after the thing appeared it came."""

import numpy as np
import pandas as pd

from io_pipeline.scoring.collection import DAY, HOUR, MINUTE, Collection, resolution_of

# Fans with notifications on take half a minute, and are scattered over a whole one.
_FASTEST_REACTION_SECONDS = MINUTE
# However old a post is, two people with the same daily habits may well see it in the same hour.
_WIDEST_SPREAD_SECONDS = HOUR
# An account that is the first to share most of what it shares may be a star who passes things on to its own fans.
_RELAY_SHARE = 0.6
_RELAY_ITEMS = 3
_OLDEST_ORIGINAL_SECONDS = 7 * DAY
# Whoever is online shares several things at once, such as a thread. Together they are one occasion.
SITTING_SECONDS = HOUR // 2


def reactions_in(collection: Collection) -> pd.DataFrame:
    """One row per account and item that others share too: trace, node, item, post, second, holders, delay and spread.

    Where an item's publication is unknown, the delay counts from its first share, and `is_whole_delay` is false.
    `spread` is a stretch of time over which an independent account's share would be scattered at the least. People's
    delays vary in proportion to their size, whether their median is half a minute or an hour.
    """
    parts = []
    for trace in collection.traces(lambda trace: trace.is_timed):
        shares = collection.shares[trace.name]
        shares = shares[shares["holders"] > 1]
        first_seen = shares.groupby("item")["second"].transform("min")
        published = _publications(shares, first_seen)
        delays = np.maximum(shares["second"] - published.fillna(first_seen).astype(np.int64), 0)
        spread = np.clip(delays, _FASTEST_REACTION_SECONDS, _WIDEST_SPREAD_SECONDS)
        if trace.is_words:
            # Each goal of a match prompts the same words anew, so their first use says nothing of the delay.
            has_link = collection.posts["has_link"].to_numpy()[shares["post"]]
            spread = spread.where(has_link, _FASTEST_REACTION_SECONDS)
        shares = shares[["node", "item", "post", "second", "holders"]]
        parts.append(shares.assign(trace=trace.name, delay=delays, is_whole_delay=published.notna(), spread=spread))
    if not parts:
        columns = [
            "trace",
            "node",
            "item",
            "post",
            "second",
            "holders",
            "delay",
            "is_whole_delay",
            "spread",
            "resolution",
        ]
        return pd.DataFrame(dict.fromkeys(columns, np.zeros(0, np.int64))).astype({"is_whole_delay": bool})
    reactions = pd.concat(parts, ignore_index=True)
    return reactions.assign(resolution=resolution_of(reactions["second"].to_numpy()))


def moments_of(reactions: pd.DataFrame) -> np.ndarray:
    """Numbers that are as far apart as the reactions' times if they have one item, and else far apart."""
    return (pd.factorize(reactions["item"], sort=True)[0].astype(np.int64) << 33) + reactions["second"].to_numpy()


def _publications(shares: pd.DataFrame, first_seen: pd.Series) -> pd.Series:
    """When each item reached its sharers, where that is known."""
    if "published_second" not in shares:
        return pd.Series(np.nan, shares.index)
    is_first = shares["second"] == first_seen
    is_sole_first = is_first & (is_first.groupby(shares["item"]).transform("sum") == 1)
    leads = is_sole_first.groupby(shares["node"])
    is_relay = (leads.transform("mean") >= _RELAY_SHARE) & (leads.transform("sum") >= _RELAY_ITEMS)
    is_relayed = (is_relay & is_first).groupby(shares["item"]).transform("any")
    published = shares["published_second"].astype(float)
    # An id that only looks like a tweet's gives a time years away.
    is_credible = (first_seen - published).between(-MINUTE, _OLDEST_ORIGINAL_SECONDS)
    return published.where(is_credible & ~is_relayed)
