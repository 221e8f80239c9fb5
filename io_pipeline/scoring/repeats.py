"""Accounts that write the same texts, or answer the same posts, again and again.

Anyone may repost all that a star says, but these acts take effort. So the null model needs no strangers to compare
with, and a team that fills a collection is found: an independent account repeats only a small share of another's acts.
"""

import numpy as np
import pandas as pd

from io_pipeline.scoring.chance import binomial_surprise
from io_pipeline.scoring.collection import DAY, Collection, Signs
from io_pipeline.scoring.ties import audience_of, closest_pairs, signs_of_ties, weigh_common

# About six words. Strangers often hit on the same shorter phrase.
MIN_COPIED_LETTERS = 28
# Of the texts that one account has in common with anybody, a like-minded one also posts at most this share.
_COPY_CHANCE = 0.1
# Of the posts that one account answers, a regular in the same places answers at most this share.
_REPLY_CHANCE = 0.25
# Proverbs and quotations recur for years. An order is carried out within a day.
_WITHIN_SECONDS = DAY
# Three texts can be one chain letter, or a crowd's stock phrases.
_MIN_REPEATS = 4
# An order is not carried out on so many days by each.
_ROUTINE_DAYS = 3


def _routines(texts: pd.DataFrame) -> pd.Index:
    """The templates that their users post day after day, such as a game's result."""
    days = texts[["item", "node"]].assign(day=texts["second"] // DAY).drop_duplicates()
    counts = days[days.duplicated("item", keep=False)].groupby("item")["node"].agg(["size", "nunique"])
    return counts.index[counts["size"] >= _ROUTINE_DAYS * counts["nunique"]]


def copied_texts(collection: Collection, names: np.ndarray) -> Signs | None:
    """Texts with a link take no part: a page's share button writes those."""
    if "text" not in collection.acts:
        return None
    shares = collection.shares["text"]
    posts = collection.posts.iloc[shares["post"]]
    is_own = ~posts["has_link"].to_numpy() & (posts["letters"].to_numpy() >= MIN_COPIED_LETTERS)
    is_own &= ~shares["item"].isin(_routines(collection.acts["text"]))
    sentence = (
        "Posted {tie.co_shares:,} of the same texts as {other}, each within a day, "
        "where like-minded accounts would share {tie.expected:.2g}."
    )
    return _repeats(shares[is_own & (shares["holders"] > 1)], _COPY_CHANCE, names, sentence)


def common_replies(collection: Collection, names: np.ndarray) -> Signs | None:
    if "reply" not in collection.acts:
        return None
    sentence = (
        "Replied to {tie.co_shares:,} of the same posts as {other}, each within a day, "
        "where regulars of the same places would meet on {tie.expected:.2g}."
    )
    return _repeats(collection.shares["reply"], _REPLY_CHANCE, names, sentence)


def _repeats(shares: pd.DataFrame, chance: float, names: np.ndarray, sentence: str) -> Signs:
    node_count = len(names)
    acts = np.bincount(shares["node"], minlength=node_count)
    all_shares = shares
    shares = shares[acts[shares["node"]] >= _MIN_REPEATS].sort_values(["node", "item"])
    pairs = closest_pairs(shares, node_count)
    counts = weigh_common(pairs, shares, np.ones(len(shares)), _WITHIN_SECONDS).astype(np.int64)
    trials = acts[pairs["node"]]
    ties = pairs.assign(
        audience=audience_of(all_shares, node_count, pairs["node"], 1),
        within_seconds=_WITHIN_SECONDS,
        co_shares=counts,
        # The first is how the two came to be compared.
        expected=1 + chance * (trials - 1),
        strength=binomial_surprise(counts - 1, trials - 1, chance),
    )
    return signs_of_ties(ties[counts >= _MIN_REPEATS], names, sentence)
