"""An encoded graph as one table with a row per account: the input of a logged model."""

from itertools import pairwise
from typing import get_args

import numpy as np
import pandas as pd

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.errors import UserError
from io_pipeline.settings import Encoding
from io_pipeline.studies.graph.features import EncodedGraph


def _by_node(values: np.ndarray, bounds: np.ndarray) -> list[np.ndarray]:
    return [values[start:end] for start, end in pairwise(bounds)]


def graph_to_frame(data: EncodedGraph) -> pd.DataFrame:
    """`neighbours`, `taus` and `co_urls` run in step, with one entry for each bin of each edge to a later row."""
    graph, counts = data.graph, data.graph.domain_counts
    bins = graph.co_urls.tocoo()
    bounds = np.searchsorted(graph.edges[bins.row, 0], np.arange(len(graph) + 1))
    return graph.accounts.assign(
        node=range(len(graph)),
        bins=graph.co_urls.shape[1],
        domains=_by_node(graph.domains[counts.indices], counts.indptr),
        shares=_by_node(counts.data, counts.indptr),
        neighbours=_by_node(graph.edges[bins.row, 1], bounds),
        taus=_by_node(bins.col + 1, bounds),
        co_urls=_by_node(bins.data, bounds),
        **{str(name): list(values) for name, values in data.encodings.items()},
    )


def graph_from_frame(frame: pd.DataFrame) -> EncodedGraph:
    if "node" not in frame or list(frame["node"]) != list(range(len(frame))):
        raise UserError("A graph model needs all rows of model_input.parquet, in their order.")

    def unnested(node: str, **columns: str) -> pd.DataFrame:
        lengths = frame[next(iter(columns.values()))].map(len)
        rows = {name: np.concatenate(frame[column].to_list()) for name, column in columns.items()}
        return pd.DataFrame({node: np.repeat(frame["node"].to_numpy(), lengths), **rows})

    graph = AccountGraph.from_rows(
        frame[["platform", "account_id", "campaign"]],
        unnested("node_a", node_b="neighbours", tau="taus", n="co_urls"),
        unnested("node", domain="domains", shares="shares"),
        int(frame["bins"].iloc[0]),
    )
    return EncodedGraph(graph, {name: np.vstack(frame[name].to_list()) for name in get_args(Encoding) if name in frame})
