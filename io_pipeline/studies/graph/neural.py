"""Trains a network: Adam on binary cross-entropy, stopped by the validation loss."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.devices import choose_device
from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.features import Features
from io_pipeline.studies.graph.networks import Network
from io_pipeline.studies.graph.operators import FeatureMatrix, Neighbourhoods
from io_pipeline.studies.graph.tasks import Part

# A look at the validation loss costs half an epoch.
_EPOCHS_PER_CHECK = 10


class NeuralModel:
    """A fitted network rests on the CPU, so that it loads on any machine."""

    def __init__(self, name: str, settings: GraphSettings, seed: int) -> None:
        self.name, self.settings, self.seed = name, settings, seed
        self.parameters: dict[str, Any] = {}
        self.curves: dict[str, list[tuple[int, float]]] = {"train_loss": [], "validation_loss": []}

    def _logits_of(
        self, features: Features, graph: AccountGraph, device: torch.device, *node_sets: np.ndarray
    ) -> list[Callable[[], Tensor]]:
        """For each set of nodes, a function that runs the network and gives their logits."""
        if not self.network.uses_graph:
            rows = [FeatureMatrix(features[nodes], device) for nodes in node_sets]
            return [lambda x=x: self.network(x) for x in rows]  # type: ignore[misc]
        x, neighbourhoods = FeatureMatrix(features, device), Neighbourhoods(graph, device)
        indexes = [torch.from_numpy(nodes).to(device) for nodes in node_sets]
        return [lambda i=i: self.network(x, neighbourhoods).index_select(0, i) for i in indexes]  # type: ignore[misc]

    def fit(self, features: Features, graph: AccountGraph, train: Part, validation: Part) -> Self:
        settings, device = self.settings, choose_device(self.settings.device, "graph.device")
        torch.manual_seed(self.seed)
        network = self.network = Network(self.name, features.width, graph.co_urls.shape[1], settings).to(device)
        train_logits, validation_logits = self._logits_of(features, graph, device, train.nodes, validation.nodes)
        train_labels, validation_labels = (torch.tensor(part.labels).float().to(device) for part in (train, validation))
        optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        best_loss = loss_to_beat = float("inf")
        best_epoch = improved_at = 0
        best_state = deepcopy(network.state_dict())
        for epoch in range(1, settings.max_epochs + 1):
            optimiser.zero_grad()
            loss = binary_cross_entropy_with_logits(train_logits(), train_labels)
            loss.backward()
            optimiser.step()
            if epoch % _EPOCHS_PER_CHECK and epoch < settings.max_epochs:
                continue
            network.eval()
            with torch.no_grad():
                validation_loss = binary_cross_entropy_with_logits(validation_logits(), validation_labels).item()
            network.train()
            self.curves["train_loss"].append((epoch, loss.item()))
            self.curves["validation_loss"].append((epoch, validation_loss))
            if validation_loss < best_loss:
                best_loss, best_epoch, best_state = validation_loss, epoch, deepcopy(network.state_dict())
            if validation_loss < loss_to_beat:
                loss_to_beat, improved_at = validation_loss - settings.min_improvement, epoch
            if epoch - improved_at >= settings.patience:
                break
        network.load_state_dict(best_state)
        network.zero_grad()
        network.eval().cpu()
        has_converged = epoch - improved_at >= settings.patience
        self.parameters = {"epochs": epoch, "best_epoch": best_epoch, "converged": has_converged, "device": device.type}
        return self

    def restore(self, weights: dict[str, np.ndarray], width: int, bins: int) -> Self:
        """In place of a fit, from the entries of a fitted network's `state_dict`."""
        self.network = Network(self.name, width, bins, self.settings).eval()
        self.network.load_state_dict({name: torch.from_numpy(values) for name, values in weights.items()})
        return self

    def scores(self, features: Features, graph: AccountGraph, nodes: np.ndarray) -> np.ndarray:
        (logits,) = self._logits_of(features, graph, torch.device("cpu"), nodes)
        with torch.no_grad():
            # In single precision confident scores all round to 1, and their order is lost.
            return torch.sigmoid(logits().double()).numpy()
