"""The encodings, against PyG, igraph, networkx and stock pecanpy."""

import igraph
import networkx as nx
import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from torch_geometric.data import Data
from torch_geometric.transforms import AddLaplacianEigenvectorPE, AddRandomWalkPE

from benchmarks.graphs import community_graph
from benchmarks.timing import compare, timed
from io_pipeline.encodings.betweenness import betweenness
from io_pipeline.encodings.encode import encode
from io_pipeline.encodings.node2vec import import_pecanpy
from io_pipeline.parallel import core_count
from io_pipeline.settings import EncodingSettings

NAMES = ("node2vec", "eigenmaps", "random_walk", "network")


def stock_node2vec(graph, path):
    np.savetxt(path, graph.edges, "%d", "\t")
    walker = import_pecanpy().SparseOTF(p=1, q=1, workers=core_count())
    walker.read_edg(str(path), weighted=False, directed=False)
    vectors = np.zeros((len(graph), 128))
    vectors[np.array(walker.nodes, int)] = walker.embed()
    return vectors


def downstream_auc(vectors, communities):
    return cross_val_score(LogisticRegression(max_iter=1000), vectors, communities, cv=3, scoring="roc_auc_ovr").mean()


def measure(folder, size, seed):
    graph, communities = community_graph(size, seed)
    ours, values = {}, {}
    for name in NAMES:
        ours[name], values[name] = timed(lambda name=name: encode(name, graph.adjacency, EncodingSettings()))
    label = f"{size:,} nodes"

    network = igraph.Graph(size, graph.edges)
    seconds, paths = timed(network.betweenness)
    np.testing.assert_allclose(
        values["network"][:, 2], np.array(paths) * 2 / (size - 1) / (size - 2), rtol=1e-5, atol=1e-12
    )
    compare(f"{label}, exact betweenness", timed(lambda: betweenness(graph.adjacency))[0], igraph=seconds)
    with_igraph = (
        seconds
        + timed(
            lambda: (network.transitivity_local_undirected(), network.pagerank(), network.eigenvector_centrality())
        )[0]
    )

    pecanpy, vectors = timed(lambda: stock_node2vec(graph, folder / "edges.tsv"))
    aucs = [downstream_auc(one, communities) for one in (values["node2vec"], vectors)]
    compare(f"{label}, node2vec (AUC {aucs[0]:.4f} against {aucs[1]:.4f})", ours["node2vec"], stock_pecanpy=pecanpy)
    if size > 5000:
        print(f"  {label}, random-walk encoding: {ours['random_walk']:.3g} s")
        return

    data = Data(edge_index=torch.tensor(np.array(graph.adjacency.nonzero())).long(), num_nodes=size)
    walks, encoded = timed(lambda: AddRandomWalkPE(50)(data))
    np.testing.assert_allclose(values["random_walk"], encoded.random_walk_pe, rtol=1e-3, atol=1e-7)
    compare(f"{label}, random-walk encoding", ours["random_walk"], PyG=walks)

    plain = nx.from_scipy_sparse_array(graph.adjacency)
    with_networkx, _ = timed(
        lambda: [measure(plain) for measure in (nx.betweenness_centrality, nx.clustering, nx.pagerank, nx.hits)]
    )
    rest = pecanpy + walks + timed(lambda: AddLaplacianEigenvectorPE(50, is_undirected=True)(data))[0]
    compare(
        f"{label}, all four",
        sum(ours.values()),
        networkx_PyG_pecanpy=rest + with_networkx,
        the_same_with_igraph=rest + with_igraph,
    )


def main(folder, seed):
    # A first call compiles the kernels or loads them from the cache.
    for name in NAMES:
        encode(name, community_graph(600, seed)[0].adjacency, EncodingSettings(node2vec_walks=1))
    for size in (5000, 20_000):
        measure(folder, size, seed)
