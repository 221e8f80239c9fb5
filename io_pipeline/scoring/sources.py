"""Accounts that pass on the same things within minutes, from more sites and authors than anyone keeps watch on.

Fans are prompt too, but only for their few stars. So each source counts once, and the first ten do not count.
"""

import numpy as np
import pandas as pd

from io_pipeline.scoring.chance import binomial_surprise, count_near
from io_pipeline.scoring.collection import MINUTE, Collection, Signs, resolution_of
from io_pipeline.scoring.reactions import moments_of
from io_pipeline.scoring.ties import audience_of, closest_pairs, signs_of_ties, weigh_common

_WITHIN_SECONDS = 5 * MINUTE
# A fan has notifications on for at most this many.
_STARS = 10
# Of the other things that one account passes on at the same time as anybody, a keen reader of the same news has this share.
_MEETING_CHANCE = 0.1


def _sourced_shares(collection: Collection) -> pd.DataFrame | None:
    """node, item, second, holders and source: a repost's author, or the site of a link in the account's own post."""
    is_repost = collection.posts["is_repost"].to_numpy()
    parts = []
    for of_things, of_sources, from_reposts in (("repost", "reposted_author", True), ("link", "domain", False)):
        if of_things in collection.acts and of_sources in collection.acts:
            sources = collection.acts[of_sources].drop_duplicates("post")[["post", "item"]]
            shares = collection.shares[of_things]
            shares = shares[(shares["holders"] > 1) & (is_repost[shares["post"]] == from_reposts)]
            parts.append(shares.merge(sources.rename(columns={"item": "source"})))
    return pd.concat(parts, ignore_index=True) if parts else None


def many_sources(collection: Collection, names: np.ndarray) -> Signs | None:
    shares = _sourced_shares(collection)
    if shares is None:
        return None
    shares = shares[resolution_of(shares["second"].to_numpy()) <= MINUTE]
    moments = moments_of(shares)
    met = shares[count_near(moments, np.sort(moments), _WITHIN_SECONDS) > 1]
    sources = met.groupby("node")["source"].nunique().reindex(range(collection.size), fill_value=0).to_numpy()
    shares = met[sources[met["node"]] > _STARS].sort_values(["node", "item"])
    if shares.empty:
        return None
    pairs = closest_pairs(shares, collection.size)
    parts_of_source = 1 / shares.groupby(["node", "source"])["item"].transform("size").to_numpy()
    in_common = weigh_common(pairs, shares, parts_of_source, _WITHIN_SECONDS)
    posts = weigh_common(pairs, shares, np.ones(len(shares)), _WITHIN_SECONDS)
    trials = sources[pairs["node"]] - _STARS
    expected = _STARS + _MEETING_CHANCE * trials
    ties = pairs.assign(
        audience=audience_of(met, collection.size, pairs["node"], posts),
        within_seconds=_WITHIN_SECONDS,
        co_shares=posts.astype(np.int64),
        expected=posts * expected / np.maximum(in_common, expected),
        sources=in_common,
        strength=binomial_surprise(in_common - _STARS, trials, _MEETING_CHANCE),
    )
    sentence = (
        "Passed on {tie.co_shares:,} things within 5 minutes of {other}, from at least {tie.sources:.0f} sites and authors. "
        "Fans are that prompt for only a few."
    )
    return signs_of_ties(ties, names, sentence)
