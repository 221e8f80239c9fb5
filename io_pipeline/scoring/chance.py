"""Counts, and their tail probabilities as surprise: -log10 of the chance."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

# Below this a double holds nothing.
_SMALLEST_CHANCE = 1e-300


def count_near(keys: np.ndarray, among: np.ndarray, window: int) -> np.ndarray:
    """For each key, how many of the sorted `among` lie within `window` of it."""
    return np.searchsorted(among, keys + window, "right") - np.searchsorted(among, keys - window)


def binomial_surprise(hits: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> np.ndarray:
    """Of at least so many hits. The counts need not be whole."""
    hits, trials, chance = np.broadcast_arrays(np.asarray(hits, float), np.asarray(trials, float), chance)
    tail = special.betainc(np.maximum(hits, 1e-9), np.maximum(trials - hits, 0) + 1, np.clip(chance, 0, 1))
    return np.where(hits > 0, -np.log10(np.maximum(tail, _SMALLEST_CHANCE)), 0)


def pooled_surprise(ties: pd.DataFrame) -> pd.Series:
    """By node, from its ties' `strength`: the chance that so many of its `audience` do so well.

    One very strong tie is enough, and so are many fair ones.
    """
    ordered = ties.sort_values(["node", "strength"], ascending=[True, False])
    places = ordered.groupby("node").cumcount().to_numpy() + 1
    could_meet = np.maximum(ordered.groupby("node")["audience"].cummax().to_numpy(), places)
    surprise = binomial_surprise(places, could_meet, special.exp10(-ordered["strength"].to_numpy()))
    # The m-th place has this share of the error rate, and the shares add up to 1.
    surprise += np.log10(1 / (places * (places + 1)))
    return pd.Series(surprise).groupby(ordered["node"].to_numpy()).max()
