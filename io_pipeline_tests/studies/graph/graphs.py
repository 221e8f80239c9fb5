"""Small invented graphs, with a task on each."""

import numpy as np
import pandas as pd
from scipy import sparse

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.encodings.encode import encode
from io_pipeline.settings import EncodingSettings, GraphSettings
from io_pipeline.studies.graph.tasks import Part, Task
from io_pipeline.studies.graph.trials import Bench

MODELS = ["lr", "rf", "mlp", "gcn", "mp_gcn_s", "mp_gcn"]


def quick(**changes):
    return GraphSettings(
        **{"learning_rate": 0.01, "max_epochs": 150, "patience": 60, "encodings": [], "ig_steps": 8, **changes}
    )


def make_graph(edges, co_urls, domain_counts):
    size, width = domain_counts.shape
    accounts = pd.DataFrame({"platform": "twitter", "account_id": [f"u{n}" for n in range(size)], "campaign": "c"})
    domains = np.array([f"d{n:03d}.example" for n in range(width)], object)
    return AccountGraph(
        accounts, np.array(edges).reshape(-1, 2), sparse.csr_array(co_urls), sparse.csr_array(domain_counts), domains
    )


def make_bench(graph):
    return Bench(graph, lambda name, adjacency, _: encode(name, adjacency, EncodingSettings(random_walk_steps=4)))


def make_task(labels, seed=0):
    parts = np.split(np.random.default_rng(seed).permutation(len(labels)), [len(labels) // 2, len(labels) * 7 // 10])
    return Task("A1", seed, "early", "late", False, *(Part(nodes, labels[nodes]) for nodes in parts))


def rings(size):
    """Two halves with the same edges: each node is tied to the next two of its half."""
    half = size // 2
    return sorted({tuple(sorted((n, n // half * half + (n + step) % half))) for n in range(size) for step in (1, 2)})


def learnable(size=300, seed=0):
    """The classes prefer different ones of the domains that both use."""
    rng, labels, edges = np.random.default_rng(seed), np.repeat([1, 0], size // 2), rings(size)
    rates = np.where(labels[:, None], [1, 1, 1, 6, 6, 6], 4)
    return make_graph(edges, rng.poisson(0.2, (len(edges), 100)), rng.poisson(rates)), labels
