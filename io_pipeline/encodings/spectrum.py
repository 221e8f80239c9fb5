"""The largest eigenpairs of a symmetric matrix."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

_DENSE_LIMIT = 500


def top_eigenpairs(matrix: sparse.csr_array, count: int, is_simple: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` eigenvalues, largest first, and their vectors as columns.

    `is_simple` promises that none of them is repeated.
    """
    size = matrix.shape[0]
    count = min(count, size)
    if size <= max(_DENSE_LIMIT, 4 * count):
        values, vectors = linalg.eigh(matrix.toarray(), subset_by_index=(size - count, size - 1))
        return values[::-1], vectors[:, ::-1]
    random = np.random.default_rng(0)
    values, vectors = eigsh(matrix, count, which="LA", v0=random.random(size), rng=random)
    # Lanczos can miss copies of a repeated eigenvalue, which look-alike groups of accounts produce.
    # So search the rest of the space, until it holds nothing larger than what was found.
    while not is_simple:
        shift = 2 * abs(matrix).sum(axis=1).max()
        rest = LinearOperator(
            matrix.shape, lambda x, v=vectors, s=shift: matrix @ x - s * (v @ (v.T @ x)), dtype=np.float64
        )
        (value,), vector = eigsh(rest, 1, which="LA", v0=random.random(size), rng=random, tol=1e-9)
        smallest = values.argmin()
        if value <= values[smallest] + 1e-8:
            break
        values[smallest], vectors[:, smallest] = value, vector[:, 0]
    order = np.argsort(-values)
    return values[order], vectors[:, order]
