"""Laplacian eigenmaps."""

import numpy as np
from scipy import sparse

from io_pipeline.encodings.normalise import components, symmetric_walk_matrix
from io_pipeline.encodings.spectrum import top_eigenpairs


def laplacian_eigenmaps(adjacency: sparse.csr_array, dimensions: int) -> np.ndarray:
    """Unit eigenvectors of I - D^-1/2 A D^-1/2 with the smallest eigenvalues, as [nodes, dimensions].

    Each component's trivial vector is dropped, and each vector's largest entry is made positive.
    Columns that a small graph cannot fill are zero.
    """
    walk_matrix = symmetric_walk_matrix(adjacency)
    found = []
    for nodes in components(adjacency):
        values, vectors = top_eigenpairs(walk_matrix[nodes][:, nodes], dimensions + 1)
        found += [(1 - values[rank], nodes, vectors[:, rank]) for rank in range(1, len(values))]
    # Rounding keeps ties in the order of the nodes, whatever the last bits say.
    found.sort(key=lambda entry: round(entry[0], 9))
    encoding = np.zeros((adjacency.shape[0], dimensions))
    for column, (_, nodes, vector) in enumerate(found[:dimensions]):
        encoding[nodes, column] = vector * np.sign(vector[np.abs(vector).round(9).argmax()])
    return encoding
