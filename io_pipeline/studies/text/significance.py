"""Tests and intervals."""

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.proportion import proportion_confint


def paired_t_test(first: np.ndarray, second: np.ndarray, test_to_train: float = 0) -> tuple[float, float]:
    """The t statistic and its two-sided p.

    With the ratio of test to training rows, this is Bouckaert and Frank's corrected repeated k-fold test,
    which allows for the overlap between training sets.
    """
    differences = first - second
    if not differences.any():
        return 0.0, 1.0
    with np.errstate(divide="ignore"):
        t = differences.mean() / np.sqrt((1 / len(differences) + test_to_train) * differences.var(ddof=1))
    return float(t), float(2 * stats.t.sf(abs(t), len(differences) - 1))


def rate_interval(flagged: np.ndarray, authors: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval for the mean. One author's sentences tend to agree, and then count as fewer."""
    rate, size = flagged.mean(), float(len(flagged))
    by_author = pd.Series(flagged - rate).groupby(authors).sum()
    if len(by_author) < size:
        variance = (by_author**2).sum() / size**2 * len(by_author) / max(len(by_author) - 1, 1)
        size = min(size, rate * (1 - rate) / variance) if variance > 1e-15 else len(by_author)
    low, high = proportion_confint(rate * size, size, method="wilson")
    return float(low), float(high)
