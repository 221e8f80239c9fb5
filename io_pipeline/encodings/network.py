"""The five network statistics of the graph paper."""

import numpy as np
from scipy import sparse

from io_pipeline.encodings.betweenness import betweenness
from io_pipeline.encodings.normalise import components
from io_pipeline.encodings.spectrum import top_eigenpairs

NETWORK_FEATURES = ("degree", "clustering", "betweenness", "pagerank", "hits")
_DAMPING = 0.85


def network_features(adjacency: sparse.csr_array) -> np.ndarray:
    """[nodes, 5], in the order of NETWORK_FEATURES and on networkx's scales."""
    adjacency = adjacency.astype(np.float64)
    degree = np.diff(adjacency.indptr)
    return np.column_stack(
        [degree, clustering(adjacency), betweenness(adjacency), pagerank(adjacency), hits(adjacency)]
    )


def clustering(adjacency: sparse.csr_array) -> np.ndarray:
    size, degree = adjacency.shape[0], np.diff(adjacency.indptr).astype(np.float64)
    closed = np.zeros(size)
    # The square of a graph with hubs is dense, so take it a few rows at a time.
    rows = max(1, 2**24 // max(size, 1))
    for first in range(0, size, rows):
        block = adjacency[first : first + rows]
        closed[first : first + rows] = (block @ adjacency).multiply(block).sum(axis=1)
    return closed / np.maximum(degree * (degree - 1), 1)


def pagerank(adjacency: sparse.csr_array) -> np.ndarray:
    size, degree = adjacency.shape[0], np.diff(adjacency.indptr)
    rank = np.full(size, 1 / max(size, 1))
    # The error shrinks by the damping factor each time, to under 1e-14 in all.
    for _ in range(200):
        passed_on = _DAMPING * (adjacency @ (rank / np.maximum(degree, 1)))
        rank = passed_on + (1 - passed_on.sum()) / max(size, 1)
    return rank


def hits(adjacency: sparse.csr_array) -> np.ndarray:
    """The adjacency matrix's leading eigenvector, summing to 1: hub and authority alike.

    Components that tie for the lead share it as iteration from equal scores would. The others score zero.
    """
    parts = [(nodes, *top_eigenpairs(adjacency[nodes][:, nodes], 1, is_simple=True)) for nodes in components(adjacency)]
    lead = max((values[0] for _, values, _ in parts), default=0)
    scores = np.zeros(adjacency.shape[0])
    for nodes, values, vectors in parts:
        if np.isclose(values[0], lead, rtol=1e-10):
            scores[nodes] = np.abs(vectors[:, 0] * vectors.sum())
    return scores / (scores.sum() or 1)
