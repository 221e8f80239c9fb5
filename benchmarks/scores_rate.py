"""The share of a simulated collection's innocent accounts that are flagged at the chosen rate of 1%, over 20 seeds."""

import numpy as np
from scipy import stats

from benchmarks.scores_simulated import PEOPLE, scored
from io_pipeline.simulate.world import Simulation

_SEEDS = 20


def main(folder, first_seed):
    counts = []
    for seed in range(first_seed, first_seed + _SEEDS):
        _, scores = scored(folder / str(seed), Simulation(seed, populations=PEOPLE))
        innocent = scores[~scores["is_io"] & scores["withheld"].isna()]
        counts.append([innocent["flagged"].sum(), len(innocent), scores.loc[scores["is_io"], "flagged"].mean()])
    flagged, innocents, recalls = np.transpose(counts)
    # The accounts of one seed share a threshold, so the seeds are the independent draws.
    interval = stats.ttest_1samp(flagged / innocents, 0.01).confidence_interval()
    print(
        f"  {flagged.sum():.0f} of {innocents.sum():,.0f} innocents flagged: {np.mean(flagged / innocents):.2%}", end=""
    )
    print(f" (95% interval {interval.low:.2%} to {interval.high:.2%}); {recalls.mean():.0%} of the operators")
