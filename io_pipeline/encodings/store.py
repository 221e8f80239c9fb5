"""Encodings kept in the lake beside their graph, so that each is computed once."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.files import fingerprint
from io_pipeline.settings import Encoding, EncodingSettings

# Two graphs give these unrelated coordinates, so a model that uses them is tied to its graph.
GRAPH_BOUND: tuple[Encoding, ...] = ("node2vec", "eigenmaps")
_SETTING_PREFIXES = {
    "node2vec": "node2vec",
    "eigenmaps": "eigenmap",
    "random_walk": "random_walk",
    "network": "network",
}


def encode(name: Encoding, adjacency: sparse.csr_array, settings: EncodingSettings) -> np.ndarray:
    from io_pipeline.encodings.eigenmaps import laplacian_eigenmaps
    from io_pipeline.encodings.network import network_features
    from io_pipeline.encodings.node2vec import node2vec
    from io_pipeline.encodings.random_walk import return_probabilities

    match name:
        case "node2vec":
            return node2vec(adjacency, settings)
        case "eigenmaps":
            return laplacian_eigenmaps(adjacency, settings.eigenmap_dimensions)
        case "random_walk":
            return return_probabilities(adjacency, settings.random_walk_steps)
        case "network":
            return network_features(adjacency)


def structure_fingerprint(adjacency: sparse.csr_array) -> str:
    arrays = (adjacency.indptr, adjacency.sorted_indices().indices)
    return hashlib.sha256(b"".join(array.astype(np.int64).tobytes() for array in arrays)).hexdigest()[:16]


def stored_encoding(
    graph: Cell, name: Encoding, adjacency: sparse.csr_array, settings: EncodingSettings, part: str = "whole"
) -> np.ndarray:
    """The encoding of a stored graph, or of the named part of it. Rows follow the adjacency matrix."""
    own = {key: value for key, value in settings if key.startswith(_SETTING_PREFIXES[name])}
    cell = Cell(graph.home, graph.folder / f"part={part}" / f"{name}={fingerprint(own)}")

    def build(target: Path) -> Facts:
        values = encode(name, adjacency, settings)
        pq.write_table(pa.table({f"{name}_{i + 1}": column for i, column in enumerate(values.T)}), target)
        return {"rows": len(values)}

    cell.refresh(structure_fingerprint(adjacency), build)
    return cell.read().to_numpy()
