"""Exact betweenness centrality, by Brandes's algorithm on all cores."""

import numpy as np
from numba import njit
from scipy import sparse

from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track

# Fixed, so that the sums are the same on any number of cores.
_SOURCES_PER_TASK = 128


def betweenness(adjacency: sparse.csr_array) -> np.ndarray:
    """The share of other pairs' shortest paths that pass through each node."""
    size = adjacency.shape[0]
    indptr, indices = adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32)
    starts = range(0, size, _SOURCES_PER_TASK)
    parts = ordered_map(
        lambda first: _from_sources(indptr, indices, first, min(first + _SOURCES_PER_TASK, size)), starts
    )
    return sum(track(parts, "betweenness", total=len(starts)), np.zeros(size)) / max((size - 1) * (size - 2), 1)


@njit(cache=True, nogil=True, fastmath=True)
def _from_sources(indptr: np.ndarray, indices: np.ndarray, first: int, last: int) -> np.ndarray:
    """Level by level, with no lists of predecessors.

    `frontier` is zero outside one level, so a node's paths, and later its dependency, are a branch-free
    sum over its neighbours. Each pass goes from whichever of two levels has fewer edges.
    """
    size = len(indptr) - 1
    centrality, paths, frontier = np.zeros(size), np.zeros(size), np.zeros(size)
    gathered = np.zeros(size)
    order, level_ends = np.empty(size + 1, np.uint32), np.empty(size + 2, np.int64)
    level_edges = np.empty(size + 2, np.int64)
    is_unseen = np.empty(size, np.uint8)
    for source in range(first, last):
        is_unseen[:] = 1
        is_unseen[source], order[0], paths[source] = 0, source, 1
        level_ends[0], level_ends[1], depth, count = 0, 1, 0, 1
        unseen_edges = np.int64(indptr[size])
        while level_ends[depth + 1] > level_ends[depth]:
            level = order[level_ends[depth] : level_ends[depth + 1]]
            level_edges[depth] = 0
            for node in level:
                level_edges[depth] += indptr[node + 1] - indptr[node]
            unseen_edges -= level_edges[depth]
            if 2 * level_edges[depth] < unseen_edges + size:
                for node in level:
                    for entry in range(indptr[node], indptr[node + 1]):
                        other = indices[entry]
                        gathered[other] = (0.0 if is_unseen[other] else gathered[other]) + paths[node]
                        order[count] = other
                        count += is_unseen[other]
                        is_unseen[other] = 0
            else:
                for node in level:
                    frontier[node] = paths[node]
                for node in range(size):
                    if is_unseen[node]:
                        gathered[node] = _neighbour_sum(indptr, indices, frontier, node)
                        if gathered[node] > 0:
                            order[count], is_unseen[node] = node, 0
                            count += 1
                for node in level:
                    frontier[node] = 0
            depth += 1
            level_ends[depth + 1] = count
            for node in order[level_ends[depth] : count]:
                paths[node] = gathered[node]

        # `gathered` now holds each node's dependency divided by its paths, from the deepest level up.
        for node in order[level_ends[depth - 1] : level_ends[depth]]:
            gathered[node] = 0
        for upper_depth in range(depth - 2, 0, -1):
            upper = order[level_ends[upper_depth] : level_ends[upper_depth + 1]]
            lower = order[level_ends[upper_depth + 1] : level_ends[upper_depth + 2]]
            if level_edges[upper_depth] < level_edges[upper_depth + 1]:
                for node in lower:
                    frontier[node] = 1 / paths[node] + gathered[node]
                for node in upper:
                    gathered[node] = _neighbour_sum(indptr, indices, frontier, node)
                for node in lower:
                    frontier[node] = 0
            else:
                for node in lower:
                    passed_on = 1 / paths[node] + gathered[node]
                    for entry in range(indptr[node], indptr[node + 1]):
                        frontier[indices[entry]] += passed_on
                for node in upper:
                    gathered[node] = frontier[node]
                for node in order[level_ends[upper_depth] : level_ends[min(upper_depth + 3, depth)]]:
                    frontier[node] = 0
            for node in upper:
                centrality[node] += paths[node] * gathered[node]
    return centrality


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _neighbour_sum(indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, node: int) -> float:
    total = 0.0
    for entry in range(indptr[node], indptr[node + 1]):
        total += values[indices[entry]]
    return total
