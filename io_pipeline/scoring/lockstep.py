"""Accounts that share things closer together than their own delays explain.

People who react to one public post are independent given that post. Two fans who both take a minute are seconds apart,
and that is no evidence. Two accounts that are seconds apart after ten minutes, then after three hours, are tied.
"""

import numpy as np
import pandas as pd
from numba import njit

from io_pipeline.scoring.collection import MINUTE, Signs, duration
from io_pipeline.scoring.reactions import SITTING_SECONDS
from io_pipeline.scoring.ties import audience_of, closest_pairs, row_starts, signs_of_ties

# From a script to a person who goes through a list of logins.
SCALES = np.array([1, 10, MINUTE, 5 * MINUTE])
# The alternatives to chance: that a pair acts together on this share of what both pass on.
_SHARES_IN_STEP = np.array([0.2, 0.9])
# One meeting can be a post's second wave.
_MIN_MEETINGS = 2
# Even the fastest fans fall into the same minute of the clock only four times in five.
_SAME_MINUTE_CHANCE = 0.8
# A delay shows an account's habit if it counts from publication. The first of this many shares comes soon after that.
_CROWD = 25
_UNKNOWN = -(10**9)


def lockstep(reactions: pd.DataFrame, names: np.ndarray) -> Signs:
    node_count = len(names)
    all_reactions = reactions
    reactions = reactions[reactions.groupby("node")["post"].transform("nunique") >= _MIN_MEETINGS]
    reactions = reactions.sort_values(["node", "second", "item"])
    nodes = reactions["node"].to_numpy()
    items = pd.factorize(reactions["item"], sort=True)[0]
    pairs = _candidates(nodes, items, reactions["second"].to_numpy(), node_count)
    shows_habit = reactions["is_whole_delay"] | (reactions["holders"] >= _CROWD)
    reactions = reactions.assign(delay=reactions["delay"].where(shows_habit, _UNKNOWN))
    own_delays = reactions.sort_values(["node", "delay"])["delay"].to_numpy()
    timing = reactions[["second", "resolution", "delay", "spread"]].to_numpy(np.int64)
    starts = row_starts(nodes, node_count)
    meetings, expected, log_ratios = _weigh_pairs(
        pairs["node"].to_numpy(), pairs["other"].to_numpy(), starts, items, timing, own_delays
    )
    log_ratios[meetings < _MIN_MEETINGS] = -np.inf
    scale = log_ratios.max(axis=2).argmax(axis=1)
    best = np.arange(len(pairs)), scale
    # A mean of likelihood ratios exceeds x with a chance of at most 1 / x.
    alternatives = len(SCALES) * len(_SHARES_IN_STEP)
    strength = np.logaddexp.reduce(log_ratios.reshape(-1, alternatives), axis=1) / np.log(10) - np.log10(alternatives)
    ties = pairs.assign(
        audience=audience_of(all_reactions, node_count, pairs["node"], meetings[best]),
        within_seconds=SCALES[scale],
        within=np.array([duration(seconds) for seconds in SCALES])[scale],
        co_shares=meetings[best],
        expected=expected[best],
        strength=strength,
    )
    sentence = (
        "Shared the same thing within {tie.within} of {other} on {tie.co_shares:,} occasions, "
        "where their own delays would give {tie.expected:.2g}."
    )
    return signs_of_ties(ties, names, sentence)


def _candidates(nodes: np.ndarray, items: np.ndarray, seconds: np.ndarray, node_count: int) -> pd.DataFrame:
    """The accounts that most often have the same item in the same minute, or the same few."""
    grids = [seconds // MINUTE, seconds // SCALES[-1], (seconds + SCALES[-1] // 2) // SCALES[-1]]
    slots = np.concatenate([(items.astype(np.int64) << 34) + (grid << 2) + n for n, grid in enumerate(grids)])
    return closest_pairs(pd.DataFrame({"node": np.tile(nodes, len(grids)), "item": slots}), node_count)


@njit(cache=True, nogil=True)
def chance_of_meeting(scale: int, resolution: int, spread: int) -> float:
    """That an independent share is stated to lie within `scale` seconds of a given one."""
    most = _SAME_MINUTE_CHANCE if scale < resolution == MINUTE else 1.0
    return min((2 * (scale // resolution) + 1) * resolution / spread, most)


@njit(cache=True, nogil=True)
def _weigh_pairs(
    nodes: np.ndarray, others: np.ndarray, starts: np.ndarray, items: np.ndarray, timing: np.ndarray, delays: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """[pairs, scales]: the meetings and their expected number. [pairs, scales, alternatives]: log likelihood ratios."""
    meetings = np.zeros((len(nodes), len(SCALES)), np.int32)
    expected = np.zeros((len(nodes), len(SCALES)), np.float32)
    log_ratios = np.zeros((len(nodes), len(SCALES), len(_SHARES_IN_STEP)), np.float32)
    their_row = np.full(len(items), -1, np.int64)
    for pair in range(len(nodes)):
        theirs = np.arange(starts[others[pair]], starts[others[pair] + 1])
        their_row[items[theirs]] = theirs
        their_delays = delays[theirs]
        their_delays = their_delays[their_delays != _UNKNOWN]
        next_sitting = 0
        for mine in range(starts[nodes[pair]], starts[nodes[pair] + 1]):
            row = their_row[items[mine]]
            second, resolution, delay, spread = timing[mine]
            if row < 0 or second < next_sitting:
                continue
            next_sitting = second + SITTING_SECONDS
            resolution = max(resolution, timing[row, 1])
            # A time that may have been rounded down to the minute is compared with the other's minute too.
            unit = min(resolution, MINUTE)
            gap = min(abs(timing[row, 0] - second), abs(timing[row, 0] // unit - second // unit) * unit)
            for place, scale in enumerate(SCALES):
                is_meeting = gap <= scale
                as_late = np.searchsorted(their_delays, delay + scale, "right") - np.searchsorted(
                    their_delays, delay - scale
                )
                by_habit = (as_late - is_meeting) / max(len(their_delays), 1)
                chance = max(chance_of_meeting(scale, resolution, spread), by_habit)
                meetings[pair, place] += is_meeting
                expected[pair, place] += chance
                for alternative, share in enumerate(_SHARES_IN_STEP):
                    if chance < 1:
                        log_ratios[pair, place, alternative] += np.log(1 - share + is_meeting * share / chance)
        their_row[items[theirs]] = -1
    return meetings, expected, log_ratios
