"""One training epoch of GCN and MP-GCN, against the same networks on PyG's edge lists."""

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, dropout
from torch_geometric.nn import GCNConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from benchmarks.graphs import community_graph
from benchmarks.timing import compare, timed
from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.features import Features
from io_pipeline.studies.graph.networks import Network
from io_pipeline.studies.graph.operators import FeatureMatrix, Neighbourhoods

EPOCHS = 10


def on_edge_lists(network, graph, features):
    """The network's own weights, with GCNConv's propagation and the graph normalised once."""
    x, co_urls = torch.tensor(features.to_dense()), torch.tensor(graph.co_urls.log1p().toarray()).float()
    ends, norms = gcn_norm(torch.tensor(np.concatenate([graph.edges, graph.edges[:, ::-1]]).T), num_nodes=len(graph))
    convolution = GCNConv(64, 64, normalize=False)

    def forward():
        hidden = x
        for depth, layer in enumerate(network.layers):
            weights = norms
            if network.messages:
                messages = network.messages[depth](co_urls)
                weights = norms * torch.cat([messages, messages, torch.ones(len(graph))])
            hidden = convolution.propagate(ends, x=layer(hidden), edge_weight=weights)
            hidden = dropout(hidden.relu(), 0.5, network.training)
        return network.output(hidden).squeeze(1)

    return forward


def epoch_seconds(network, forward, labels):
    optimiser = torch.optim.Adam(network.train().parameters(), 1e-4, fused=True)

    def train():
        for _ in range(EPOCHS):
            optimiser.zero_grad()
            binary_cross_entropy_with_logits(forward(), labels).backward()
            optimiser.step()

    return timed(train, 2)[0] / EPOCHS


def measure(size, model, seed):
    graph, communities = community_graph(size, seed)
    encodings = np.random.default_rng(seed).standard_normal((size, 233), np.float32)
    features, cpu = Features(graph.domain_counts.log1p().astype(np.float32), encodings), torch.device("cpu")
    network, labels = (
        Network(model, features.width, 100, GraphSettings()).eval(),
        torch.tensor(communities < 5).float(),
    )
    x, neighbourhoods = FeatureMatrix(features, cpu), Neighbourhoods(graph, cpu)
    forwards = [lambda: network(x, neighbourhoods), on_edge_lists(network, graph, features)]
    torch.testing.assert_close(forwards[0](), forwards[1]())
    ours, theirs = (epoch_seconds(network, forward, labels) for forward in forwards)
    compare(f"{size:,} nodes, {model}", ours, PyG_edge_list=theirs)


def main(folder, seed):
    for size in (5000, 20_000):
        for model in ("gcn", "mp_gcn"):
            measure(size, model, seed)
