"""node2vec: pecanpy's walks, then skip-gram."""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

import numba
import numpy as np
from scipy import sparse

from io_pipeline.encodings.skip_gram import skip_gram
from io_pipeline.settings import EncodingSettings


def node2vec(adjacency: sparse.csr_array, settings: EncodingSettings) -> np.ndarray:
    """[nodes, dimensions]. One seed always gives the same vectors, and an isolated node's is zero."""
    encoding = np.zeros((adjacency.shape[0], settings.node2vec_dimensions))
    linked = np.flatnonzero(np.diff(adjacency.indptr))
    if len(linked):
        walks = random_walks(sparse.csr_array(adjacency[linked][:, linked]), settings)
        encoding[linked] = skip_gram(
            walks, len(linked), settings.node2vec_dimensions, settings.node2vec_window, settings.node2vec_seed
        )
    return encoding


class _AnyAnnotation:
    def __class_getitem__(cls, _: Any) -> type:
        return cls


def import_pecanpy() -> ModuleType:
    """pecanpy imports nptyping, which fails on numpy 2 and is only used for annotations."""
    names = ("Bool", "Float32", "NDArray", "Shape", "UInt32", "UInt64")
    sys.modules["nptyping"] = SimpleNamespace(**dict.fromkeys(names, _AnyAnnotation))  # type: ignore[assignment]
    try:
        from pecanpy import pecanpy
    finally:
        del sys.modules["nptyping"]
    return pecanpy


def random_walks(adjacency: sparse.csr_array, settings: EncodingSettings) -> np.ndarray:
    """[walks, steps + 1] node numbers, on a graph without isolated nodes."""
    pecanpy = import_pecanpy()
    p, q = settings.node2vec_p, settings.node2vec_q
    # With p = q = 1 a step does not depend on the one before, which is several times as fast.
    walker = (pecanpy.FirstOrderUnweighted if p == q == 1 else pecanpy.SparseOTF)(
        p=p, q=q, random_state=settings.node2vec_seed
    )
    adjacency.sort_indices()
    walker.set_node_ids(None, implicit_ids=True, num_nodes=adjacency.shape[0])
    walker.indptr, walker.indices = adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32)
    walker.data = np.ones(adjacency.nnz, np.float32)
    # Keep each walk as numbers. Its last entry is its length.
    walker._map_walk = lambda walk: walk[:-1]
    threads = numba.get_num_threads()
    # pecanpy's walks are only repeatable on one thread.
    numba.set_num_threads(1)
    try:
        return np.array(walker.simulate_walks(settings.node2vec_walks, settings.node2vec_walk_length))
    finally:
        numba.set_num_threads(threads)
