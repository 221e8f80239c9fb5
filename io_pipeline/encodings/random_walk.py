"""The random-walk positional encoding."""

import numpy as np
from numba import njit
from scipy import sparse

from io_pipeline.encodings.normalise import components
from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track

_BLOCK = 32


def return_probabilities(adjacency: sparse.csr_array, steps: int) -> np.ndarray:
    """The chance that a walk is back at its start after 1 to `steps` steps, as [nodes, steps].

    S = D^-1/2 A D^-1/2 has the same diagonals as the walk matrix. It is symmetric, so with v_k = S^k e_i,
    (S^2k)_ii = v_k . v_k and (S^(2k-1))_ii = v_k . v_(k-1): half as many products give all the steps.
    """
    encoding = np.zeros((adjacency.shape[0], steps))
    for nodes in components(adjacency):
        part = sparse.csr_array(adjacency[nodes][:, nodes])
        indptr, indices = part.indptr.astype(np.uint32), part.indices.astype(np.uint32)
        starts = range(0, len(nodes), _BLOCK)
        blocks = ordered_map(lambda first, p=indptr, i=indices: _block(p, i, first, steps), starts)  # type: ignore[misc]
        encoding[nodes] = np.vstack(list(track(blocks, "random-walk encoding", total=len(starts))))
    return encoding


@njit(cache=True, nogil=True, fastmath=True)
def _block(indptr: np.ndarray, indices: np.ndarray, first: int, steps: int) -> np.ndarray:
    """Holds u_k = D^-1/2 v_k, for which a step is a plain mean over neighbours: u_k = D^-1 A u_(k-1)."""
    size = len(indptr) - 1
    width = min(_BLOCK, size - first)
    before, after = np.zeros((size, _BLOCK), np.float32), np.zeros((size, _BLOCK), np.float32)
    for column in range(width):
        before[first + column, column] = (indptr[first + column + 1] - indptr[first + column]) ** -0.5
    returns = np.zeros((steps + 1, _BLOCK))
    total = np.empty(_BLOCK, np.float32)
    for step in range(0, steps, 2):
        for node in range(size):
            start, end = np.int64(indptr[node]), np.int64(indptr[node + 1])
            total[:] = 0
            # Four rows at a time, so that the running total is loaded and stored a quarter as often.
            for entry in range(start, end - 3, 4):
                a, b, c, d = indices[entry], indices[entry + 1], indices[entry + 2], indices[entry + 3]
                for column in range(len(total)):
                    total[column] += before[a, column] + before[b, column] + before[c, column] + before[d, column]
            for entry in range(end - (end - start) % 4, end):
                for column in range(len(total)):
                    total[column] += before[indices[entry], column]
            share = np.float32(1 / (end - start))
            for column in range(len(total)):
                # Far from the start the values shrink until arithmetic on them turns very slow.
                mean = total[column] * share if total[column] > 1e-18 else np.float32(0)
                after[node, column] = mean
                returns[step, column] += total[column] * before[node, column]
                returns[step + 1, column] += total[column] * mean
        before, after = after, before
    return returns[:steps, :width].T.copy()
