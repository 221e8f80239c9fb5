"""Flags at a chosen false-positive rate, by cross-conformal p-values.

An account is compared with a control only under the one fit that lacked that control, so both are scored alike.
"""

from math import ceil

import numpy as np
import pandas as pd

_MAX_BANDS = 5
# A band of activity has this many times the controls that the rate needs.
_BAND_MARGIN = 3
# An account with this many times more, or fewer, posts than any control is unlike all of them.
_FAR_OUTSIDE = 2


def _band_edges(control_posts: np.ndarray, needed: int) -> np.ndarray:
    for bands in range(min(_MAX_BANDS, len(control_posts) // (_BAND_MARGIN * (needed + 1))), 1, -1):
        quantiles = np.quantile(control_posts, np.arange(1, bands) / bands, method="lower")
        edges = np.setdiff1d(quantiles, control_posts.max())
        if np.bincount(np.searchsorted(edges, control_posts), minlength=len(edges) + 1).min() >= needed:
            return edges
    return np.zeros(0)


def flag(scores: np.ndarray, posts: np.ndarray, controls: pd.DataFrame, rate: float) -> pd.DataFrame:
    """p_value, flagged, and why a flag is withheld. `scores` is [folds, accounts], and `controls` has fold, score and posts.

    The p-value is the share of controls of like activity, counting the account itself, that score as high.
    """
    needed = ceil(1 / rate) - 1
    edges = _band_edges(controls["posts"].to_numpy(), needed)
    bands = np.searchsorted(edges, posts)
    as_high = np.ones(len(posts))
    compared = np.ones(len(posts))
    for (band, fold), peers in controls.groupby([np.searchsorted(edges, controls["posts"]), "fold"]):
        is_in = bands == band
        as_high[is_in] += len(peers) - np.searchsorted(np.sort(peers["score"]), scores[fold, is_in])
        compared[is_in] += len(peers)
    p_values = as_high / compared

    low = controls["posts"].min()
    high = controls["posts"].max()
    withheld = pd.Series(None, range(len(posts)), dtype="str")
    withheld[(posts > _FAR_OUTSIDE * high) | (posts * _FAR_OUTSIDE < low)] = (
        f"Its number of posts is far outside the controls' range of {low:,} to {high:,}, so no false-positive rate is known."
    )
    if len(controls) < needed:
        withheld[:] = f"A false-positive rate of {rate:.2%} needs {needed:,} controls, and there are {len(controls):,}."
    return pd.DataFrame({"p_value": p_values, "flagged": (p_values <= rate) & withheld.isna(), "withheld": withheld})
