"""Grows the flagged accounts from their cores. An account joins if it bears their marks in two unrelated traces.

One mark is never enough: bystanders repost what an operation wrote, and sign up on the day that it did.
"""

import numpy as np
import pandas as pd

from io_pipeline.scoring import marks
from io_pipeline.scoring.observations import Observations
from io_pipeline.scoring.traces import Family

# Each round rests on the one before, so it is less sure. On real operations the fourth adds few.
_ROUNDS = 4
_MIN_FAMILIES = 2
# One post can have a group's words and its hashtag, and anybody may paste one or two.
_MIN_MARKED_POSTS = 3
_OF_ITEMS = (Family.SUBJECT, Family.WORDING, Family.PROFILE)


def grow(seen: Observations, is_core: np.ndarray, shifts: pd.Series) -> pd.DataFrame:
    """node, family and reason: the marks of each account that joins. `shifts` has the starting hour of each core with one."""
    is_member = is_core.copy()
    joined = [marks.as_marks([], Family.SUBJECT, [])]
    for _ in range(_ROUNDS if is_core.any() else 0):
        borne = _all_marks(seen, is_member, shifts)
        borne = borne[~is_member[borne["node"]]].sort_values("posts", ascending=False, kind="stable")
        borne = borne.drop_duplicates(["node", "family"])
        by_account = borne.groupby("node")["posts"]
        is_only_in_few_posts = (by_account.transform("min") > 0) & (by_account.transform("max") < _MIN_MARKED_POSTS)
        borne = borne[(by_account.transform("size") >= _MIN_FAMILIES) & ~is_only_in_few_posts]
        if borne.empty:
            break
        is_member[borne["node"]] = True
        joined.append(borne)
    return pd.concat(joined)[["node", "family", "reason"]]


def _all_marks(seen: Observations, is_member: np.ndarray, shifts: pd.Series) -> pd.DataFrame:
    collection = seen.collection
    traces = collection.traces(lambda trace: trace.family in _OF_ITEMS)
    batch = marks.batch_marks(collection, is_member)
    parts = [
        *(marks.item_marks(collection, trace, is_member) for trace in traces),
        batch.drop(columns="is_theirs"),
        marks.meeting_marks(seen.timed_reactions, is_member),
        marks.as_marks(seen.bots["node"], Family.TIMING, [f"{habit}." for habit in seen.bots["habit"]]),
        marks.habit_marks(seen, batch.loc[batch["is_theirs"], "node"].to_numpy(), shifts),
        marks.circle_marks(seen, shifts),
    ]
    return pd.concat(parts, ignore_index=True)
