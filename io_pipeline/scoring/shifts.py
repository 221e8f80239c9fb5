"""Accounts that are alike in one trace, and also work one shift: the same ten hours, day after day, for weeks.

People in one time zone spread their posts over the whole waking day. Professionals do keep office hours, so it takes
more: the accounts were made in one batch, or they have the same interests and also came and went together.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from io_pipeline.scoring.batches import ORDINARY_SPAN_SECONDS
from io_pipeline.scoring.chance import binomial_surprise
from io_pipeline.scoring.collection import DAY, Collection, Signs, resolution_of
from io_pipeline.scoring.neighbours import incidence, nearest, tf_idf
from io_pipeline.scoring.rhythms import Rhythms, in_hours, in_stints

SHIFT_HOURS = 10
# The busiest ten hours hold 49% to 62% of the posts of four real populations.
_USUAL_SHARE = 0.65
# A circle works a shift if this share of its posts fall in it, and so does an account.
_SHIFT_SHARE = 0.8
# A programme or a match fills a few hours, and a conference a few days.
_EVENT_HOURS = 4
_EVENT_SHARE = 0.75
_MIN_WORKING_DAYS = 10
# An account's circle is the accounts most like it. In small ones, a few people's habits decide.
_CIRCLE = 40
_MIN_CIRCLE = 15
_MIN_LIKENESS = 0.1
# It must be seen on a few days to be said to keep hours.
_MIN_OWN_DAYS = 2
# A circle came and went together if three quarters of its posts lie in a third of the collection's time.
_STINT_SHARE = 0.75
# A batch was made this many times faster than an ordinary collection's accounts, and within a month.
_BATCH_SPEED = 5
_LONGEST_BATCH_SECONDS = 30 * DAY


def shift_name(start: int) -> str:
    return f"from {start:02}:00 to {(start + SHIFT_HOURS) % 24:02}:00 UTC"


def _circles(pairs: pd.DataFrame, rhythms: Rhythms) -> sparse.csr_array:
    """[nodes, nodes]: the weight of each member of each account's circle."""
    size = len(rhythms.days)
    return sparse.csr_array((rhythms.weights[pairs["other"]], (pairs["node"], pairs["other"])), (size, size))


def batch_circles(collection: Collection, rhythms: Rhythms) -> pd.DataFrame:
    """node and other: for each account in a batch, the active accounts that were made closest to it."""
    created = collection.created[rhythms.days[collection.created.index] > 0].sort_values(kind="stable")
    nodes = created.index.to_numpy()
    seconds = created.to_numpy()
    width = min(_CIRCLE + 1, len(nodes))
    if width <= _MIN_CIRCLE:
        return Signs().links
    spans = seconds[width - 1 :] - seconds[: len(nodes) - width + 1]
    # Of the runs that hold an account, the shortest.
    padded = np.pad(spans, width - 1, constant_values=np.iinfo(np.int64).max)
    starts = np.lib.stride_tricks.sliding_window_view(padded, width).argmin(axis=1) + np.arange(len(nodes)) - width + 1
    longest = min(ORDINARY_SPAN_SECONDS * width / len(nodes) / _BATCH_SPEED, _LONGEST_BATCH_SECONDS)
    in_batch = np.flatnonzero(np.maximum(spans[starts], resolution_of(seconds)) <= longest)
    others = nodes[starts[in_batch, None] + np.arange(width)]
    pairs = pd.DataFrame({"node": np.repeat(nodes[in_batch], width), "other": others.ravel()})
    return pairs[pairs["node"] != pairs["other"]]


def interest_circles(collection: Collection, rhythms: Rhythms) -> pd.DataFrame:
    """node and other: the active accounts closest in interests, for each account that came and went with them."""
    topics = [
        collection.acts[trace.name][["node", "item"]] for trace in collection.traces(lambda trace: trace.is_topic)
    ]
    if not topics:
        return Signs().links
    acts = pd.concat(topics)
    acts = acts[rhythms.days[acts["node"]] > 0]
    pairs = nearest(tf_idf(incidence(acts["node"].to_numpy(), acts["item"].to_numpy(), collection.size)), _CIRCLE)
    pairs = pairs.loc[pairs["likeness"] >= _MIN_LIKENESS, ["node", "other"]]
    circles = _circles(pairs, rhythms)
    stints = in_stints(circles @ rhythms.by_period) / np.maximum(circles.sum(axis=1), 1)[:, None]
    own_share = in_stints(rhythms.by_period)[np.arange(collection.size), stints.argmax(axis=1)]
    has_stint = np.minimum(stints.max(axis=1), own_share) >= _STINT_SHARE
    return pairs[has_stint[pairs["node"]]]


def _usual_shares(batches: pd.DataFrame, rhythms: Rhythms) -> np.ndarray:
    """[24]: what ordinary people post in each shift. Where most of a collection keeps one, it sets nobody apart."""
    is_ordinary = rhythms.days > 0
    is_ordinary[batches["node"]] = False
    if is_ordinary.sum() <= np.count_nonzero(rhythms.days) / 2:
        return np.full(24, _USUAL_SHARE)
    by_hour = np.average(rhythms.by_hour[is_ordinary], axis=0, weights=rhythms.weights[is_ordinary])
    return np.maximum(_USUAL_SHARE, in_hours(by_hour, SHIFT_HOURS))


def batch_shifts(batches: pd.DataFrame, rhythms: Rhythms) -> Signs | None:
    if batches.empty:
        return None
    return _test_circles(batches, rhythms, _usual_shares(batches, rhythms), "made closest to it, all in one batch,")


def interest_shifts(interests: pd.DataFrame, batches: pd.DataFrame, rhythms: Rhythms) -> Signs | None:
    if interests.empty:
        return None
    likeness = "closest to it in interests came and went with it, and"
    return _test_circles(interests, rhythms, _usual_shares(batches, rhythms), likeness)


def _test_circles(pairs: pd.DataFrame, rhythms: Rhythms, usual: np.ndarray, likeness: str) -> Signs:
    circles = _circles(pairs, rhythms)
    sizes = np.diff(circles.indptr)
    nodes = np.flatnonzero((sizes >= _MIN_CIRCLE) & (rhythms.days >= _MIN_OWN_DAYS))
    circles = circles[nodes]
    trials = circles.sum(axis=1)
    by_hour = circles @ rhythms.by_hour / trials[:, None]
    shifts = in_hours(by_hour, SHIFT_HOURS)
    start = shifts.argmax(axis=1)
    share = shifts.max(axis=1)
    own_share = in_hours(rhythms.by_hour[nodes], SHIFT_HOURS)[np.arange(len(nodes)), start]
    working_days = trials**2 / (circles @ rhythms.by_day).power(2).sum(axis=1)
    is_event = (in_hours(by_hour, _EVENT_HOURS).max(axis=1) >= _EVENT_SHARE) | (working_days < _MIN_WORKING_DAYS)
    # Shifts that start an hour apart are nearly the same test.
    surprise = binomial_surprise(share * trials, trials, usual[start]) - np.log10(24 / SHIFT_HOURS * 2)
    found = pd.DataFrame({"node": nodes, "surprise": surprise, "start": start, "share": share, "own_share": own_share})
    found = found[(np.minimum(share, own_share) >= _SHIFT_SHARE) & ~is_event & (surprise > 0)]
    reasons = [
        f"The {sizes[one.node]} accounts {likeness} post {one.share:.0%} of the time {shift_name(one.start)}, "
        f"where ordinary people reach {usual[one.start]:.0%}. "
        f"It does so {one.own_share:.0%} of the time."
        for one in found.itertuples()
    ]
    links = pairs.loc[pairs["node"].isin(found["node"]), ["node", "other"]]
    return Signs(found[["node", "surprise", "start"]].assign(reason=reasons), links)
