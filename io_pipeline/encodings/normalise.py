"""The matrix that the spectral encodings share."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def symmetric_walk_matrix(adjacency: sparse.csr_array) -> sparse.csr_array:
    """S = D^-1/2 A D^-1/2. An isolated node's row is zero."""
    scale = sparse.diags_array(1 / np.sqrt(np.maximum(np.diff(adjacency.indptr), 1)))
    return sparse.csr_array(scale @ adjacency.astype(np.float64) @ scale)


def components(adjacency: sparse.csr_array) -> list[np.ndarray]:
    """The nodes of each component that has an edge."""
    _, labels = connected_components(adjacency, directed=False)
    groups = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    return [nodes for nodes in groups if len(nodes) > 1]
