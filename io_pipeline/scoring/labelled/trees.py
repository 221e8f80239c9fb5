"""A fitted forest as arrays, so that it can be saved as data and applied without scikit-learn's classes."""

from typing import Any

import numpy as np
from numba import njit
from scipy.special import logit

# So that a unanimous vote has finite odds.
_LEAST_SHARE = 0.002


def logits_of(probabilities: np.ndarray) -> np.ndarray:
    return logit(probabilities.clip(_LEAST_SHARE, 1 - _LEAST_SHARE))


def tree_arrays(forest: Any) -> dict[str, np.ndarray]:
    """All trees' nodes, one after the other. A leaf has the feature -2, and its value is the share of class 1."""
    trees = [estimator.tree_ for estimator in forest.estimators_]
    return {
        "roots": np.cumsum([0, *(tree.node_count for tree in trees[:-1])]),
        "features": np.concatenate([tree.feature for tree in trees]).astype(np.int32),
        "children": np.hstack([[tree.children_left, tree.children_right] for tree in trees]).astype(np.int32),
        "values": np.concatenate([np.where(tree.feature < 0, tree.value[:, 0, 1], tree.threshold) for tree in trees]),
    }


def votes(trees: dict[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
    return _votes(trees["roots"], trees["features"], trees["children"], trees["values"], rows.astype(np.float32))


# The arrays may come from a stranger, so no index is trusted, and no path may turn back.
@njit(cache=True, nogil=True, boundscheck=True)
def _votes(
    roots: np.ndarray, features: np.ndarray, children: np.ndarray, values: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    sums = np.zeros(len(rows))
    for root in roots:
        for row in range(len(rows)):
            node = root
            while features[node] >= 0:
                child = root + children[int(rows[row, features[node]] > values[node]), node]
                if child <= node:
                    raise ValueError("a tree has a loop")
                node = child
            sums[row] += values[node]
    return sums / len(roots)
