"""What the tests of pairs have in common: from ties between two accounts to each account's surprise and reason."""

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import ArrayLike

from io_pipeline.scoring.chance import pooled_surprise
from io_pipeline.scoring.collection import Signs
from io_pipeline.scoring.neighbours import components, incidence, nearest, tf_idf

# Enough partners to show a team, and few enough that a crowd costs no more for each account than a handful do.
PARTNERS = 20
# A pair counts as a tie from a chance of 1 in 100. Whether an account's ties are more than chance is tested later.
MIN_STRENGTH = 2


def row_starts(nodes: np.ndarray, node_count: int) -> np.ndarray:
    """Where each node's rows begin, in rows sorted by node."""
    return np.searchsorted(nodes, np.arange(node_count + 1))


def closest_pairs(shares: pd.DataFrame, node_count: int) -> pd.DataFrame:
    """node and other: for each account, the few with the most items in common."""
    counts = incidence(shares["node"].to_numpy(), shares["item"].to_numpy(), node_count)
    return nearest(tf_idf(counts), PARTNERS)[["node", "other"]]


def weigh_common(pairs: pd.DataFrame, shares: pd.DataFrame, weights: np.ndarray, within_seconds: int) -> np.ndarray:
    """For each pair, the weight of its node's shares that the other had too at about the time. In order of node and item."""
    nodes = shares["node"].to_numpy()
    starts = row_starts(nodes, nodes.max(initial=0) + 1)
    columns = shares["item"].to_numpy(), shares["second"].to_numpy(), weights
    return _weigh_common(pairs["node"].to_numpy(), pairs["other"].to_numpy(), starts, *columns, within_seconds)


@njit(cache=True, nogil=True)
def _weigh_common(
    nodes: np.ndarray,
    others: np.ndarray,
    starts: np.ndarray,
    items: np.ndarray,
    seconds: np.ndarray,
    weights: np.ndarray,
    within_seconds: int,
) -> np.ndarray:
    sums = np.zeros(len(nodes))
    for pair in range(len(nodes)):
        theirs = starts[others[pair]]
        their_end = starts[others[pair] + 1]
        for mine in range(starts[nodes[pair]], starts[nodes[pair] + 1]):
            while theirs < their_end and items[theirs] < items[mine]:
                theirs += 1
            is_common = theirs < their_end and items[theirs] == items[mine]
            if is_common and abs(seconds[theirs] - seconds[mine]) <= within_seconds:
                sums[pair] += weights[mine]
    return sums


def audience_of(shares: pd.DataFrame, node_count: int, nodes: pd.Series, in_common: ArrayLike) -> np.ndarray:
    """For each of `nodes`, a bound on the number of accounts that have so many of its items too."""
    columns, items = pd.factorize(shares["item"])
    groups = components(shares["node"], node_count + columns, node_count + len(items))[:node_count]
    reachable = np.bincount(groups)[groups] - 1
    encounters = np.bincount(shares["node"], shares["holders"] - 1, node_count)
    return np.minimum(encounters[nodes] / np.maximum(in_common, 1), reachable[nodes])


def signs_of_ties(ties: pd.DataFrame, names: np.ndarray, sentence: str) -> Signs:
    """`sentence` tells an account's strongest tie, as `{tie}`, with the account named `{other}`."""
    ties = ties[ties["strength"] >= MIN_STRENGTH].reset_index(drop=True)
    if ties.empty:
        return Signs()
    surprise = pooled_surprise(ties)
    strongest = ties.sort_values(["strength", "other"], ascending=[False, True]).drop_duplicates("node")
    more_ties = ties["node"].value_counts()[strongest["node"]] - 1
    reasons = [
        sentence.format(tie=tie, other=names[tie.other]) + (f" It has {more} more such ties." if more else "")
        for tie, more in zip(strongest.itertuples(), more_ties, strict=True)
    ]
    nodes = strongest["node"].to_numpy()
    accounts = pd.DataFrame({"node": nodes, "surprise": surprise[nodes].to_numpy(), "reason": reasons})
    return Signs(accounts, ties.assign(is_cited=ties.index.isin(strongest.index)))
