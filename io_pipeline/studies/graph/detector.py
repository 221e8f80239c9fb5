"""A subtask's features and model, fitted together and applied to a graph."""

from typing import Any, Self

import numpy as np
import pandas as pd

from io_pipeline.encodings.encode import GRAPH_BOUND, structure_fingerprint
from io_pipeline.errors import UserError
from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.classical import GRIDS, GridSearchedModel
from io_pipeline.studies.graph.exchange import graph_from_frame
from io_pipeline.studies.graph.features import EncodedGraph, FeatureBuilder
from io_pipeline.studies.graph.neural import NeuralModel
from io_pipeline.studies.graph.tasks import Part


class Detector:
    def __init__(self, model: str, settings: GraphSettings, seed: int) -> None:
        self.builder = FeatureBuilder(settings.gamma_max, settings.k_top, settings.encodings)
        self.model: Any = GridSearchedModel(model, seed) if model in GRIDS else NeuralModel(model, settings, seed)

    def fit(self, data: EncodedGraph, train: Part, validation: Part) -> Self:
        """No other labels come in, so test labels cannot reach a prediction."""
        self._fitted_on = structure_fingerprint(data.graph.adjacency)
        self.model.fit(self.builder.fit(data, train).transform(data), data.graph, train, validation)
        return self

    def scores(self, data: EncodedGraph) -> np.ndarray:
        """Each node's probability of being IO."""
        bound = [name for name in self.builder.encodings if name in GRAPH_BOUND]
        if bound and structure_fingerprint(data.graph.adjacency) != self._fitted_on:
            raise UserError(
                f"This model uses {' and '.join(bound)}, so it applies only to the graph it was fitted on. "
                "Use a model from the inductive mode."
            )
        return self.model.scores(self.builder.transform(data), data.graph, np.arange(len(data.graph)))

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Scores for a graph in the form of the run's `model_input.parquet`."""
        data = graph_from_frame(frame)
        return data.graph.accounts[["platform", "account_id"]].assign(score=self.scores(data))
