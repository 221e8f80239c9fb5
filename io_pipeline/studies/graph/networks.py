"""The paper's four neural networks: MLP, GCN, MP-GCN(s) and MP-GCN."""

from typing import Any

import torch
from torch import Tensor, nn

from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.operators import Neighbourhoods


class Affine(nn.Module):
    """x W + b (equation 4), where x is anything that multiplies like a matrix: [rows, inputs] -> [rows, outputs]."""

    def __init__(self, inputs: int, outputs: int, has_bias: bool = True) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(outputs), requires_grad=has_bias)

    def forward(self, x: Any) -> Tensor:
        return x @ self.weight + self.bias


class Dropout(nn.Dropout):
    """torch's own draws its mask one number at a time on a CPU. Here one draw gives four 16-bit numbers."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.p:
            return x
        draws = torch.empty(-(-x.numel() // 4), dtype=torch.int64, device=x.device).random_(-(2**63), None)
        is_kept = draws.view(torch.int16)[: x.numel()].view(x.shape) >= round(self.p * 2**16) - 2**15
        return x * is_kept.to(x.dtype).div_(1 - self.p)


class ShallowMessage(nn.Module):
    """m_ij = sigmoid(w . e_ij) (equation 10): [edges, bins] -> [edges]."""

    def __init__(self, bins: int, settings: GraphSettings) -> None:
        super().__init__()
        self.output = Affine(bins, 1, has_bias=False)
        self.dropout = Dropout(settings.message_dropout)

    def forward(self, co_urls: Any) -> Tensor:
        return self.dropout(torch.sigmoid(self.output(co_urls).squeeze(1)))


class DeepMessage(nn.Module):
    """m_ij = sigmoid(W' relu(W e_ij + b) + b') (equation 11): [edges, bins] -> [edges]."""

    def __init__(self, bins: int, settings: GraphSettings) -> None:
        super().__init__()
        self.hidden, self.output = Affine(bins, settings.message_units), Affine(settings.message_units, 1)
        self.dropout = Dropout(settings.message_dropout)

    def forward(self, co_urls: Any) -> Tensor:
        return self.dropout(torch.sigmoid(self.output(self.hidden(co_urls).relu_()).squeeze(1)))


_MESSAGES = {"mp_gcn_s": ShallowMessage, "mp_gcn": DeepMessage}


class Network(nn.Module):
    """Hidden layers h_i = relu(AGG_j(W h_j + b)) (equations 4 to 6), then one logit for each node.

    The MLP skips AGG. For the others it is sum_j m_ij h_j / sqrt(d_i d_j) over a node and its neighbours,
    with m_ij = 1 in the GCN (equation 7) and learned from the edge's co-URL vector in the MP-GCNs (equation 12).
    """

    def __init__(self, model: str, inputs: int, bins: int, settings: GraphSettings) -> None:
        super().__init__()
        widths = [inputs] + [settings.hidden_units] * (settings.hidden_layers - 1)
        self.uses_graph = model != "mlp"
        self.layers = nn.ModuleList(Affine(width, settings.hidden_units) for width in widths)
        self.messages = nn.ModuleList(_MESSAGES[model](bins, settings) for _ in widths if model in _MESSAGES)
        self.dropout = Dropout(settings.dropout)
        self.output = Affine(settings.hidden_units, 1)

    def forward(self, x: Any, graph: Neighbourhoods | None = None) -> Tensor:
        """[nodes, inputs] -> [nodes]."""
        return self.from_first_affine(self.layers[0](x), graph)

    def from_first_affine(self, hidden: Tensor, graph: Neighbourhoods | None = None) -> Tensor:
        for depth, layer in enumerate(self.layers):
            if depth:
                hidden = layer(hidden)
            if graph is not None:
                hidden = graph.aggregate(hidden, self.messages[depth](graph.co_urls) if self.messages else None)
            hidden = self.dropout(torch.relu(hidden))
        return self.output(hidden).squeeze(-1)
