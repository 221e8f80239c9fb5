"""The accounts most like each account, found without going through a crowd's pairs."""

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from io_pipeline.parallel import ordered_map

# An account is looked up by its weightiest items, and meets this many holders of each. They are the holders next to
# it in the order of nodes, so that it meets the same ones on every item that they have in common.
_ITEMS_LOOKED_UP = 200
_HOLDERS_MET = 100
_NODES_PER_TASK = 20_000


def incidence(nodes: np.ndarray, items: np.ndarray, node_count: int) -> sparse.csr_array:
    """[nodes, items]: how often each account has each item."""
    columns, distinct = pd.factorize(items, sort=True)
    places = nodes.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(nodes), np.float32), places), (node_count, len(distinct)))


def components(nodes: ArrayLike, others: ArrayLike, size: int) -> np.ndarray:
    """By node: a number from 0 up, the same for all that these links join."""
    graph = sparse.coo_array((np.ones(np.size(nodes), bool), (nodes, others)), (size, size))
    return connected_components(graph, directed=False)[1]


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Rows of length 1, in which a rare item weighs most and a repeated one grows slowly."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    weights = counts.copy()
    weights.data = ((1 + np.log(counts.data)) * np.log1p(counts.shape[0] / holders[counts.indices])).astype(np.float32)
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    weights.data /= np.repeat(lengths, np.diff(weights.indptr))
    return weights


def nearest(weights: sparse.csr_array, count: int) -> pd.DataFrame:
    """For each row of `weights`, up to `count` others with the largest products: node, other and likeness."""
    by_item = weights.tocsc()
    matrices = (weights.indptr, weights.indices, weights.data, by_item.indptr, by_item.indices, by_item.data)

    def search(first: int) -> pd.DataFrame:
        others, likeness = _nearest(*matrices, first, min(first + _NODES_PER_TASK, weights.shape[0]), count)
        rows, places = np.nonzero(likeness)
        nodes = (rows + first).astype(np.int32)
        return pd.DataFrame({"node": nodes, "other": others[rows, places], "likeness": likeness[rows, places]})

    return pd.concat(ordered_map(search, range(0, weights.shape[0], _NODES_PER_TASK)), ignore_index=True)


@njit(cache=True, nogil=True)
def _nearest(
    row_starts: np.ndarray,
    items: np.ndarray,
    weights: np.ndarray,
    item_starts: np.ndarray,
    holders: np.ndarray,
    holder_weights: np.ndarray,
    first: int,
    end: int,
    count: int,
) -> tuple[np.ndarray, np.ndarray]:
    others = np.zeros((end - first, count), np.int32)
    likeness = np.zeros((end - first, count), np.float32)
    sums = np.zeros(len(row_starts) - 1, np.float32)
    own = np.zeros(len(item_starts) - 1, np.float32)
    met = np.empty(_ITEMS_LOOKED_UP * _HOLDERS_MET, np.int32)
    for node in range(first, end):
        entries = np.arange(row_starts[node], row_starts[node + 1])
        entries = entries[item_starts[items[entries] + 1] - item_starts[items[entries]] > 1]
        met_count = 0
        for entry in entries[np.argsort(-weights[entries], kind="mergesort")[:_ITEMS_LOOKED_UP]]:
            low = item_starts[items[entry]]
            high = item_starts[items[entry] + 1]
            own_place = low + np.searchsorted(holders[low:high], node)
            start = max(low, min(own_place - _HOLDERS_MET // 2, high - _HOLDERS_MET))
            for place in range(start, min(start + _HOLDERS_MET, high)):
                other = holders[place]
                if other == node:
                    continue
                if sums[other] == 0:
                    met[met_count] = other
                    met_count += 1
                sums[other] += weights[entry] * holder_weights[place]

        # The sums lack the items on which two did not meet, so the leading ones are worked out in full.
        leading = met[np.argsort(-sums[met[:met_count]], kind="mergesort")[: 2 * count]]
        sums[met[:met_count]] = 0
        own[items[entries]] = weights[entries]
        products = np.zeros(len(leading), np.float32)
        for place, other in enumerate(leading):
            for entry in range(row_starts[other], row_starts[other + 1]):
                products[place] += own[items[entry]] * weights[entry]
        own[items[entries]] = 0
        best = np.argsort(-products, kind="mergesort")[:count]
        others[node - first, : len(best)] = leading[best]
        likeness[node - first, : len(best)] = products[best]
    return others, likeness
