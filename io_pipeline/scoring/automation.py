"""Accounts that pass on the same things, and are also each run by a program.

Fans have much in common too, and a lone account on a timer is a scheduling tool. Together, the two show a network of bots.
"""

import numpy as np
import pandas as pd

from io_pipeline.scoring.chance import binomial_surprise, count_near
from io_pipeline.scoring.collection import HOUR, MINUTE, Collection, Signs, resolution_of, sittings_of
from io_pipeline.scoring.neighbours import incidence, nearest
from io_pipeline.scoring.ties import PARTNERS

# Posts with shorter pauses between them are one sitting.
_PAUSE_SECONDS = 10 * MINUTE
# People do keep daily habits.
_LONGEST_INTERVAL_SECONDS = 12 * HOUR
# A timer's intervals agree this closely, and a person's are as likely to lie anywhere within the wider range.
_TOLERANCE_SECONDS = MINUTE
_HUMAN_RANGE_SECONDS = 10 * MINUTE
# A person's intervals may still be this many times denser in one place.
_HUMAN_BUNCHING = 2
# Whoever reacts this promptly to a source on a timer seems to be on it too.
_PROMPT_SECONDS = 5 * MINUTE
_TIMER_SURPRISE = 3
# Nobody reads and passes on so many things in a minute. A person's spree is at most one sitting in ten.
_VOLLEY_POSTS = 4
_HUMAN_VOLLEY_CHANCE = 0.1
# Two busy accounts meet on a few things by chance.
_MIN_COMMON_POSTS = 10
_MIN_PARTNERS = 2


def _timers(collection: Collection, reactions: pd.DataFrame) -> pd.DataFrame:
    """node, surprise and habit, for accounts with a regular interval between their sittings."""
    posts = collection.posts[resolution_of(collection.posts["second"].to_numpy()) <= HOUR]
    sittings = posts[~sittings_of(posts, _PAUSE_SECONDS).duplicated()]
    is_prompt = sittings.index.isin(reactions.loc[reactions["delay"] < _PROMPT_SECONDS, "post"])
    intervals = sittings[["node"]].assign(interval=sittings.groupby("node")["second"].diff())
    is_usable = intervals["interval"].between(_PAUSE_SECONDS + _HUMAN_RANGE_SECONDS, _LONGEST_INTERVAL_SECONDS)
    intervals = intervals[(intervals["interval"] <= _LONGEST_INTERVAL_SECONDS + _HUMAN_RANGE_SECONDS) & ~is_prompt]
    keys = (intervals["node"].to_numpy(np.int64) << 32) + intervals["interval"].to_numpy(np.int64)
    ordered = np.sort(keys)
    recurs = count_near(keys, ordered, _TOLERANCE_SECONDS) - 1
    nearby = count_near(keys, ordered, _HUMAN_RANGE_SECONDS) - 1
    # In whole minutes, the ranges hold 3 and 21 values.
    chance = _HUMAN_BUNCHING * (2 * _TOLERANCE_SECONDS + MINUTE) / (2 * _HUMAN_RANGE_SECONDS + MINUTE)
    attempts = np.minimum(intervals.groupby("node")["interval"].transform("size"), _LONGEST_INTERVAL_SECONDS / MINUTE)
    intervals = intervals.assign(recurs=recurs, surprise=binomial_surprise(recurs, nearby, chance) - np.log10(attempts))
    intervals = intervals[is_usable[intervals.index] & (intervals["surprise"] >= _TIMER_SURPRISE)]
    best = intervals.sort_values("surprise", ascending=False, kind="stable").drop_duplicates("node")
    habits = [
        f"It posts on a timer, {one.recurs + 1:,} times after a pause of {one.interval / MINUTE:.0f} minutes"
        for one in best.itertuples()
    ]
    return best[["node", "surprise"]].assign(habit=habits)


def _volleys(collection: Collection, reactions: pd.DataFrame) -> pd.DataFrame:
    """node, surprise and habit, for accounts that usually post several things in one minute."""
    known = reactions[reactions["is_whole_delay"]]
    # The parts of a thread are published together, and count as one.
    is_later_part = known.assign(published=(known["second"] - known["delay"]) // _PAUSE_SECONDS).duplicated(
        ["node", "published"]
    )
    posts = collection.posts.drop(index=known.loc[is_later_part, "post"].unique())
    posts = posts[posts["is_repost"] & (resolution_of(posts["second"].to_numpy()) <= MINUTE)]
    keys = (posts["node"].to_numpy(np.int64) << 33) + posts["second"].to_numpy()
    posts = posts.assign(is_volley=count_near(keys, keys, MINUTE // 2) >= _VOLLEY_POSTS)
    by_sitting = posts.groupby(sittings_of(posts, _PAUSE_SECONDS))[["node", "is_volley"]].max()
    counts = by_sitting.groupby("node")["is_volley"].agg(volleys="sum", sittings="size").reset_index()
    counts["surprise"] = binomial_surprise(counts["volleys"], counts["sittings"], _HUMAN_VOLLEY_CHANCE)
    counts = counts[(counts["surprise"] >= _TIMER_SURPRISE) & (2 * counts["volleys"] >= counts["sittings"])]
    habits = [
        f"It reposts {_VOLLEY_POSTS} or more things within a minute in {one.volleys:,} of its {one.sittings:,} sittings"
        for one in counts.itertuples()
    ]
    return counts[["node", "surprise"]].assign(habit=habits)


def find_bots(collection: Collection, reactions: pd.DataFrame) -> pd.DataFrame:
    """node, surprise, and the `habit` that shows a program."""
    bots = pd.concat([_timers(collection, reactions), _volleys(collection, reactions)])
    return bots.sort_values("surprise", ascending=False, kind="stable").drop_duplicates("node")


def bot_networks(bots: pd.DataFrame, reactions: pd.DataFrame, node_count: int) -> Signs | None:
    if bots.empty:
        return None
    # A post with a link and a text is one post.
    shares = reactions[reactions["node"].isin(bots["node"])].sort_values(["holders", "item"], ascending=False)
    shares = shares.drop_duplicates("post")
    pairs = nearest(incidence(shares["node"].to_numpy(), shares["item"].to_numpy(), node_count), PARTNERS)
    pairs = pairs[pairs["likeness"] >= _MIN_COMMON_POSTS]
    bots = bots.assign(partners=np.bincount(pairs["node"], minlength=node_count)[bots["node"]])
    bots = bots[bots["partners"] >= _MIN_PARTNERS]
    reasons = [
        f"{one.habit}, and passes on many of the same things as {one.partners} other automated accounts."
        for one in bots.itertuples()
    ]
    return Signs(bots[["node", "surprise"]].assign(reason=reasons), pairs[["node", "other"]])
