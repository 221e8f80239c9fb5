"""The encodings by name. Each loads its libraries only when it is computed."""

import hashlib
from typing import TYPE_CHECKING

from io_pipeline.settings import Encoding, EncodingSettings, setting_names

if TYPE_CHECKING:
    import numpy as np
    from scipy import sparse

# Two graphs give these unrelated coordinates, so a model that uses them is tied to its graph.
GRAPH_BOUND: tuple[Encoding, ...] = ("node2vec", "eigenmaps")
_SETTING_PREFIXES = {
    "node2vec": "encodings.node2vec",
    "eigenmaps": "encodings.eigenmap",
    "random_walk": "encodings.random_walk",
    "network": "encodings.network",
}


def encode(name: Encoding, adjacency: "sparse.csr_array", settings: EncodingSettings) -> "np.ndarray":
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


def structure_fingerprint(adjacency: "sparse.csr_array") -> str:
    arrays = (adjacency.indptr, adjacency.sorted_indices().indices)
    return hashlib.sha256(b"".join(array.astype("int64").tobytes() for array in arrays)).hexdigest()[:16]


def encoding_settings(name: Encoding) -> list[str]:
    return [setting for setting in setting_names("encodings") if setting.startswith(_SETTING_PREFIXES[name])]
