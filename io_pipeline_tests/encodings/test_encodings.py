import networkx as nx
import numpy as np
import pytest
import scipy.linalg
import torch
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from torch_geometric.transforms import AddRandomWalkPE
from torch_geometric.utils import from_networkx

from io_pipeline.encodings.eigenmaps import laplacian_eigenmaps
from io_pipeline.encodings.encode import encode
from io_pipeline.encodings.network import network_features
from io_pipeline.encodings.node2vec import node2vec
from io_pipeline.encodings.random_walk import return_probabilities
from io_pipeline.settings import EncodingSettings

GRAPHS = {
    "karate": nx.Graph(nx.karate_club_graph().edges),
    "disconnected": nx.disjoint_union_all(
        [nx.gnp_random_graph(40, 0.15, 1), nx.path_graph(5), nx.empty_graph(2), nx.cycle_graph(3)]
    ),
    "large enough for the sparse solver": nx.barabasi_albert_graph(700, 3, 2),
}
graphs = pytest.mark.parametrize(
    "graph", [nx.convert_node_labels_to_integers(graph) for graph in GRAPHS.values()], ids=GRAPHS
)


def adjacency(graph):
    return sparse.csr_array(nx.to_scipy_sparse_array(graph, sorted(graph), dtype=float))


@graphs
def test_network_features_agree_with_networkx(graph):
    expected = [dict(graph.degree), nx.clustering(graph), nx.betweenness_centrality(graph),
                nx.pagerank(graph, tol=1e-13, max_iter=1000), nx.hits(graph, tol=1e-12)[0]]  # fmt: skip
    np.testing.assert_allclose(
        network_features(adjacency(graph)), [[by[node] for by in expected] for node in sorted(graph)], atol=1e-8
    )


@graphs
def test_random_walk_encoding_agrees_with_pyg(graph):
    expected = AddRandomWalkPE(9)(from_networkx(graph)).random_walk_pe
    torch.testing.assert_close(torch.tensor(return_probabilities(adjacency(graph), 9)).float(), expected)


@graphs
def test_eigenmaps_are_the_smallest_non_trivial_eigenvectors(graph):
    laplacian = nx.normalized_laplacian_matrix(graph, sorted(graph)).toarray()
    values = scipy.linalg.eigvalsh(laplacian)[nx.number_connected_components(graph) :][:10]
    vectors = laplacian_eigenmaps(adjacency(graph), 10)
    np.testing.assert_allclose(laplacian @ vectors, vectors * values, atol=1e-6)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(10), atol=1e-6)
    assert (vectors.max(axis=0) >= -vectors.min(axis=0) - 1e-8).all()


@pytest.mark.parametrize("q", [1, 0.5])
def test_node2vec_recovers_planted_communities_repeatably(q):
    matrix = adjacency(nx.planted_partition_graph(4, 40, 0.3, 0.02, seed=0))
    settings = EncodingSettings(node2vec_dimensions=16, node2vec_walk_length=40, node2vec_q=q)
    vectors = node2vec(matrix, settings)
    assert adjusted_rand_score(np.arange(160) // 40, KMeans(4, n_init=5, random_state=0).fit_predict(vectors)) > 0.95
    np.testing.assert_array_equal(vectors, node2vec(matrix, settings))


@pytest.mark.parametrize("graph", [nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(2)])
def test_tiny_graphs_give_finite_values_of_full_width(graph):
    for name, width in {"node2vec": 128, "eigenmaps": 50, "random_walk": 50, "network": 5}.items():
        values = encode(name, adjacency(graph), EncodingSettings())
        assert values.shape == (len(graph), width) and np.isfinite(values).all()
