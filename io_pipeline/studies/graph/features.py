"""The node features of a subtask: censored domain counts, then the chosen encodings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.encodings.encode import GRAPH_BOUND
from io_pipeline.encodings.network import NETWORK_FEATURES
from io_pipeline.settings import Encoding
from io_pipeline.studies.graph.censoring import DomainCensor
from io_pipeline.studies.graph.tasks import Part

# Test accounts can lie far outside the training range, where one feature would drown the rest.
_MAX_DEVIATIONS = 6


@dataclass(frozen=True)
class EncodedGraph:
    graph: AccountGraph
    encodings: Mapping[Encoding, np.ndarray]


@dataclass(frozen=True)
class Features:
    """Two blocks of columns, kept apart because most domain counts are zero."""

    domains: sparse.csr_array
    encodings: np.ndarray

    def __getitem__(self, nodes: np.ndarray) -> "Features":
        return Features(self.domains[nodes], self.encodings[nodes])

    @property
    def width(self) -> int:
        return self.domains.shape[1] + self.encodings.shape[1]

    def to_dense(self) -> np.ndarray:
        return np.hstack([self.domains.toarray(), self.encodings])

    def to_sparse(self) -> sparse.csr_array:
        return sparse.hstack([self.domains, sparse.csr_array(self.encodings)], format="csr")


class FeatureBuilder:
    def __init__(self, gamma_max: float, k_top: int, encodings: Sequence[Encoding]) -> None:
        self.censor = DomainCensor(gamma_max, k_top)
        self.encodings = list(encodings)

    def fit(self, data: EncodedGraph, train: Part) -> Self:
        self.censor.fit(data.graph.domain_counts[train.nodes], data.graph.domains, train.labels)
        self.groups, self.names = ["domains"] * len(self.censor.names), self.censor.names
        self.scales = {}
        for name in self.encodings:
            values = _unscaled(name, data)[train.nodes]
            spread = values.std(axis=0)
            if name in GRAPH_BOUND:
                # One scale for all coordinates, as those that hardly vary in training are noise there.
                spread[:] = np.sqrt(np.mean(spread**2))
            self.scales[name] = values.mean(axis=0), np.where(spread > 1e-9, spread, np.inf)
            self.groups += [name] * values.shape[1]
            self.names += NETWORK_FEATURES if name == "network" else [f"{name}_{i + 1}" for i in range(values.shape[1])]
        return self

    def transform(self, data: EncodedGraph) -> Features:
        domains = self.censor.transform(data.graph.domain_counts, data.graph.domains).log1p().astype(np.float32)
        blocks = [(_unscaled(name, data) - mean) / spread for name, (mean, spread) in self.scales.items()]
        encodings = np.hstack([np.zeros((len(data.graph), 0)), *blocks]).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        return Features(domains, encodings.astype(np.float32))


def _unscaled(name: Encoding, data: EncodedGraph) -> np.ndarray:
    values = data.encodings[name]
    if name != "network":
        return values
    # The three centralities shrink as a graph grows, so they are taken relative to its size.
    size = len(data.graph)
    return np.log1p(values * [1, 1, size, size, size])
