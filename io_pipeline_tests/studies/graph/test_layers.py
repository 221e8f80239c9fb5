import numpy as np
import pytest
import torch
from scipy import sparse

from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.features import Features
from io_pipeline.studies.graph.networks import Dropout, Network
from io_pipeline.studies.graph.operators import FeatureMatrix, Neighbourhoods
from io_pipeline_tests.studies.graph.graphs import make_graph

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
# A path of three nodes, and an isolated one.
EDGES, CO_URLS = [(0, 1), (1, 2)], [[3, 0, 1], [0, 7, 2]]


def dense_logits(network, model, x):
    """Equations 4 to 7 and 10 to 12, with self-loops, written out node by node."""
    degree = [2, 3, 2, 1]
    hidden = x
    for depth, layer in enumerate(network.layers):
        affine = hidden @ layer.weight + layer.bias
        rows = [affine[i] / (1 if model == "mlp" else degree[i]) for i in range(4)]
        for (i, j), counts in zip(EDGES if model != "mlp" else [], CO_URLS, strict=False):
            edge, message = torch.log1p(torch.tensor(counts, dtype=x.dtype, device=x.device)), 1
            if model == "mp_gcn_s":
                message = torch.sigmoid(edge @ network.messages[depth].output.weight)
            if model == "mp_gcn":
                first, last = network.messages[depth].hidden, network.messages[depth].output
                message = torch.sigmoid(torch.relu(edge @ first.weight + first.bias) @ last.weight + last.bias)
            rows[i] = rows[i] + message * affine[j] / (degree[i] * degree[j]) ** 0.5
            rows[j] = rows[j] + message * affine[i] / (degree[i] * degree[j]) ** 0.5
        hidden = torch.relu(torch.stack(rows))
    return (hidden @ network.output.weight + network.output.bias).squeeze(1)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("model", ["mlp", "gcn", "mp_gcn_s", "mp_gcn"])
def test_a_network_equals_its_equations_gradients_included(model, device):
    torch.manual_seed(0)
    device, x = torch.device(device), np.random.default_rng(0).random((4, 5), np.float32)
    network = Network(model, 5, 3, GraphSettings(hidden_units=6)).eval()
    learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    for parameter in learned:
        torch.nn.init.normal_(parameter, 0.2, 0.5)
    network.to(device)
    graph = None if model == "mlp" else Neighbourhoods(make_graph(EDGES, np.array(CO_URLS), np.ones((4, 1))), device)
    fast = network(FeatureMatrix(Features(sparse.csr_array(x[:, :2]), x[:, 2:].copy()), device), graph)
    plain = dense_logits(network, model, torch.tensor(x, device=device))
    torch.testing.assert_close(fast, plain)
    for ours, theirs in zip(
        *(torch.autograd.grad(logits.square().sum(), learned) for logits in (fast, plain)), strict=True
    ):
        assert theirs.abs().sum() > 0
        torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_dropout_drops_its_share_and_keeps_the_mean(device):
    torch.manual_seed(0)
    dropped = Dropout(0.2)(torch.ones(333, 301, device=device))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.2, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
