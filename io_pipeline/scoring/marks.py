"""The marks of the flagged accounts, and who else bears them. Each function gives rows of node, family, reason and posts."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from io_pipeline.scoring.batches import ORDINARY_SPAN_SECONDS
from io_pipeline.scoring.chance import binomial_surprise, count_near
from io_pipeline.scoring.collection import DAY, HOUR, MINUTE, Collection, duration, resolution_of
from io_pipeline.scoring.observations import Observations
from io_pipeline.scoring.rhythms import Rhythms, in_hours
from io_pipeline.scoring.shifts import SHIFT_HOURS, shift_name
from io_pipeline.scoring.traces import Family, Trace

# An item is a mark if several flagged accounts have it, and they are a good part of those that do. Not most of them,
# as the tests find only a core.
_MIN_MEMBERS = 2
_MEMBER_SHARE = 0.25
# A standing interest must also be this many times commoner among them, or a large team would own every common one.
_INTEREST_RATIO = 10
# An account bears the marks if they are this share of its items.
_MARKED_SHARE = 1 / 3

_CREATION_WINDOWS = (10 * MINUTE, HOUR, DAY, 7 * DAY)
# A batch has more flagged accounts than three ordinary stretches of time would once in 1,000.
_BATCH_RATIO = 3
_BATCH_SURPRISE = 3
# It is theirs if they are most of it, and this many times the innocent accounts that an ordinary stretch holds.
_CROWDED_RATIO = 10

# To share within a minute of flagged accounts is a mark if it often happens long after the original.
_LATE_SECONDS = 10 * MINUTE
_OFTEN_SHARE = 0.2
# Sooner, it must be in a flash, and more regularly than a fan could manage.
_USUAL_SHARE = 0.6

# An account without posts that has no more followers than this was never used.
_UNUSED_FOLLOWERS = 10
# More than ordinary people post in any ten hours.
_ON_SHIFT_SHARE = 2 / 3
# Fewer neighbours can agree by accident.
_MIN_WORKERS_NEARBY = 8


def as_marks(nodes: ArrayLike, family: Family, reasons: list[str], posts: ArrayLike = 0) -> pd.DataFrame:
    """`posts` counts the posts that bear the mark, if it lies in what they say."""
    columns = {"node": np.asarray(nodes, np.int64), "reason": pd.array(reasons, "str")}
    return pd.DataFrame(columns).assign(family=family.value, posts=posts)


def item_marks(collection: Collection, trace: Trace, is_member: np.ndarray) -> pd.DataFrame:
    shares = collection.shares[trace.name]
    by_member = is_member[shares["node"]]
    members = np.bincount(shares["column"], by_member)[shares["column"]]
    holders = shares["holders"].to_numpy()
    is_mark = ~by_member & (members >= np.maximum(_MIN_MEMBERS, _MEMBER_SHARE * holders))
    if trace.family == Family.WORDING:
        # A link and its headline are one act.
        is_mark &= ~collection.has_common_link[shares["post"]]
    totals = np.bincount(shares["node"], minlength=collection.size)
    if not trace.is_specific:
        odds = np.count_nonzero(totals[is_member]) / max(int(np.count_nonzero(totals[~is_member])), 1)
        is_mark &= members >= _INTEREST_RATIO * odds * (holders - members)
    marked = shares[is_mark].groupby("node")
    counts = marked.size()
    counts = counts[counts >= _MARKED_SHARE * totals[counts.index]]
    reasons = [_in_common(trace, count, totals[node]) for node, count in counts.items()]
    if trace.family == Family.PROFILE:
        return as_marks(counts.index, trace.family, reasons)
    posts = marked["post"].nunique()[counts.index].to_numpy() if "post" in shares else 1
    return as_marks(counts.index, trace.family, reasons, posts)


def batch_marks(collection: Collection, is_member: np.ndarray) -> pd.DataFrame:
    """With `is_theirs`: whether the batch holds hardly anyone else."""
    created = collection.created
    is_inside = is_member[created.index]
    members = np.sort(created[is_inside])
    # An account without posts could not have shown anything, so it does not speak for a batch's innocence.
    cleared = np.sort(created[~is_inside & (collection.accounts["posts"].to_numpy()[created.index] > 0)])
    seconds = created[~is_inside].to_numpy()
    parts = []
    for window in _CREATION_WINDOWS:
        stretch = (2 * window + resolution_of(seconds)) / ORDINARY_SPAN_SECONDS
        near = count_near(seconds, members, window)
        others = count_near(seconds, cleared, window)
        is_mark = near >= np.maximum(_MIN_MEMBERS, _MEMBER_SHARE * (near + others))
        is_mark &= binomial_surprise(near, len(members), _BATCH_RATIO * stretch) >= _BATCH_SURPRISE
        is_theirs = near >= np.maximum(others, _CROWDED_RATIO * stretch * len(cleared))
        reasons = [f"It was made within {duration(window)} of {count:,} flagged accounts." for count in near[is_mark]]
        marks = as_marks(created.index[~is_inside][is_mark], Family.CREATION, reasons)
        parts.append(marks.assign(is_theirs=is_theirs[is_mark]))
    return pd.concat(parts).sort_values("is_theirs", ascending=False, kind="stable").drop_duplicates("node")


def meeting_marks(timed_reactions: pd.DataFrame, is_member: np.ndarray) -> pd.DataFrame:
    moments = timed_reactions["moment"].to_numpy()
    by_member = is_member[timed_reactions["node"]]
    met = count_near(moments, np.sort(moments[by_member]), MINUTE) * ~by_member
    is_candidate = np.bincount(timed_reactions["node"], met >= _MIN_MEMBERS)[timed_reactions["node"]] > 0
    own = timed_reactions.assign(met=met)[is_candidate]
    in_minute = count_near(own["moment"].to_numpy(), np.sort(moments), MINUTE)
    is_among_them = own["met"] >= np.maximum(_MIN_MEMBERS, _MEMBER_SHARE * in_minute)
    is_late = is_among_them & (own["is_late_flash"] | (own["spread"] >= _LATE_SECONDS))
    is_met = is_late | (is_among_them & own["is_early_flash"])
    is_often_late = is_late.groupby(own["node"]).transform("mean") >= _OFTEN_SHARE
    is_usual = is_met.groupby(own["node"]).transform("mean") >= _USUAL_SHARE
    close = own[is_met & (is_often_late | is_usual)].sort_values("met", ascending=False, kind="stable")
    close = close.drop_duplicates("node")
    reasons = [f"It shared something within a minute of {count:,} flagged accounts." for count in close["met"]]
    return as_marks(close["node"], Family.TIMING, reasons)


def _shift_marks(rhythms: Rhythms, nodes: np.ndarray, start: int) -> pd.DataFrame:
    nodes = nodes[in_hours(rhythms.by_hour[nodes], SHIFT_HOURS)[:, start] >= _ON_SHIFT_SHARE]
    return as_marks(nodes, Family.TIMING, [f"It posts in their shift, {shift_name(start)}."] * len(nodes))


def habit_marks(seen: Observations, in_batch: np.ndarray, shifts: pd.Series) -> pd.DataFrame:
    """These are common among the innocent, so they count only for the accounts `in_batch`.

    `shifts` has, for each flagged account that works one, the hour at which it starts.
    """
    accounts = seen.collection.accounts.iloc[in_batch]
    unused = in_batch[(accounts["posts"] == 0) & (accounts["follower_count"].fillna(0) <= _UNUSED_FOLLOWERS)]
    parts = [as_marks(unused, Family.TIMING, ["It has a profile, no posts and hardly a follower."] * len(unused))]
    created = seen.collection.created
    for start, workers in shifts.groupby(shifts):
        their_dates = np.sort(created[created.index.isin(workers.index)])
        is_with_them = count_near(created[in_batch].to_numpy(), their_dates, _CREATION_WINDOWS[-1]) > 0
        parts.append(_shift_marks(seen.rhythms, in_batch[is_with_them], start))
    return pd.concat(parts)


def circle_marks(seen: Observations, shifts: pd.Series) -> pd.DataFrame:
    """For accounts whose circle of interests is largely flagged for its shift, and that keep that shift too."""
    circles = seen.interest_circles.assign(start=seen.interest_circles["other"].map(shifts))
    counts = circles.groupby("node")["start"].agg(workers="count", size="size")
    counts = counts[counts["workers"] >= np.maximum(_MIN_WORKERS_NEARBY, _MEMBER_SHARE * counts["size"])]
    starts = circles[circles["node"].isin(counts.index)].groupby("node")["start"].agg(lambda hours: hours.mode()[0])
    parts = [as_marks([], Family.TIMING, [])]
    for start, nodes in starts.groupby(starts):
        on_shift = _shift_marks(seen.rhythms, nodes.index.to_numpy(), int(start))
        reasons = [
            f"Of the {one.size} accounts closest to it in interests, {one.workers} are flagged, and it came and went with them."
            for one in counts.loc[on_shift["node"]].itertuples()
        ]
        parts += [on_shift, as_marks(on_shift["node"], Family.SUBJECT, reasons)]
    return pd.concat(parts)


def _in_common(trace: Trace, count: int, total: int) -> str:
    part = f" That goes for {count:,} of its {total:,}." if total > 1 else ""
    return f"It has the same {trace.things} as flagged accounts, which few other accounts have.{part}"
