"""Accounts that turn up again and again in flashes: several shares of one thing at once, with hardly any around them.

A large team sends other accounts each time, so that no two of them need meet twice.
"""

import numpy as np
import pandas as pd

from io_pipeline.scoring.chance import binomial_surprise, count_near
from io_pipeline.scoring.collection import HOUR, MINUTE, Signs, sittings_of
from io_pipeline.scoring.reactions import SITTING_SECONDS, moments_of

# A late flash holds most shares of the minutes around it. The second wave that a star sets off dies away over many.
_WAVE_SECONDS = 10 * MINUTE
_LATE_WINDOWS = (MINUTE // 2, MINUTE)
_LATE_OTHERS = 2
# Independent shares would bunch so once in a thousand times. Real people are caught in one more often than that,
# so one flash alone flags nobody.
_LATE_SURPRISE = 3
_LATE_CHANCE = 0.005
# An early flash holds nearly all shares of the hour, in one minute of the clock or within a few exact seconds.
_EARLY_SECONDS = 5
_EARLY_OTHERS = 4
_EARLY_SHARE = 0.8
# The fastest fans do that up to this often.
_EARLY_CHANCE = 0.7


def mark_flashes(reactions: pd.DataFrame) -> pd.DataFrame:
    """The reactions that have a time of day, with `moment`, `is_late_flash` and `is_early_flash`."""
    reactions = reactions[reactions["resolution"] <= MINUTE]
    # Searching for keys that are in order is several times as fast.
    reactions = reactions.assign(moment=moments_of(reactions)).sort_values("moment", kind="stable")
    moments = reactions["moment"].to_numpy()
    in_moment, in_wave, in_hour = (
        count_near(moments, moments, window) - 1 for window in (_EARLY_SECONDS, _WAVE_SECONDS, HOUR)
    )
    is_late = np.zeros(len(reactions), bool)
    for window in _LATE_WINDOWS:
        near = count_near(moments, moments, window) - 1
        covered = 2 * window + reactions["resolution"].to_numpy() * (window >= MINUTE)
        surprise = binomial_surprise(near, in_hour, covered / reactions["spread"].to_numpy())
        is_late |= (near >= np.maximum(_LATE_OTHERS, in_wave / 2)) & (surprise >= _LATE_SURPRISE)
    is_early = in_moment >= np.maximum(_EARLY_OTHERS, _EARLY_SHARE * in_hour)
    return reactions.assign(is_late_flash=is_late, is_early_flash=is_early & ~is_late)


def flashes(marked: pd.DataFrame) -> Signs:
    # Two shares cannot make a flash.
    marked = marked[marked["holders"] > _LATE_OTHERS].sort_values(["node", "second"])
    by_sitting = marked.groupby(sittings_of(marked, SITTING_SECONDS))[["node", "is_late_flash", "is_early_flash"]].max()
    by_sitting["is_flash"] = by_sitting["is_late_flash"] | by_sitting["is_early_flash"]
    counts = by_sitting.groupby("node", as_index=False).agg(
        late=("is_late_flash", "sum"), flashes=("is_flash", "sum"), sittings=("is_flash", "size")
    )
    counts = counts[counts["flashes"] > 0]
    of_late = binomial_surprise(counts["late"], counts["sittings"], _LATE_CHANCE)
    of_all = binomial_surprise(counts["flashes"], counts["sittings"], _EARLY_CHANCE)
    reasons = [
        f"On {one.flashes:,} of {one.sittings:,} occasions it shared something at the same moment as several others, "
        "with hardly a share before or after."
        for one in counts.itertuples()
    ]
    accounts = counts[["node"]].assign(surprise=np.maximum(of_late, of_all) - np.log10(2), reason=reasons)

    inside = marked[(marked["is_late_flash"] | marked["is_early_flash"]) & marked["node"].isin(counts["node"])]
    inside = inside.sort_values(["moment", "node"])
    links = pd.DataFrame({"node": inside["node"], "other": np.roll(inside["node"], 1)})
    return Signs(accounts, links[inside["moment"].diff() <= MINUTE])
