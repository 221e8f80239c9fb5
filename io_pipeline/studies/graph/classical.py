"""Logistic regression and the random forest, each with a grid search on the validation accounts."""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import ParameterGrid

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.parallel import core_count
from io_pipeline.studies.graph.features import Features
from io_pipeline.studies.graph.tasks import Part

GRIDS: dict[str, dict[str, list[Any]]] = {
    "lr": {"C": [0.001, 0.01, 0.1, 1, 10]},
    "rf": {"max_features": ["sqrt", 0.1], "min_samples_leaf": [1, 5]},
}
_TREES = 200


class GridSearchedModel:
    def __init__(self, name: str, seed: int) -> None:
        self.name, self.seed = name, seed
        self.parameters: dict[str, Any] = {}
        self.curves: dict[str, list[tuple[int, float]]] = {}

    def _matrix(self, features: Features) -> Any:
        return features.to_sparse().astype(np.float64) if self.name == "lr" else features.to_dense()

    def _fitted(self, choice: dict[str, Any], x: Any, labels: np.ndarray) -> Any:
        if self.name == "lr":
            return LogisticRegression(max_iter=2000, **choice).fit(x, labels)
        forest = RandomForestClassifier(_TREES, random_state=self.seed, n_jobs=core_count(), **choice).fit(x, labels)
        # Threads add the trees' votes in whatever order they finish, which changes the last digits.
        return forest.set_params(n_jobs=1)

    def fit(self, features: Features, graph: AccountGraph, train: Part, validation: Part) -> Self:
        train_x, validation_x = self._matrix(features[train.nodes]), self._matrix(features[validation.nodes])
        fits = ((choice, self._fitted(choice, train_x, train.labels)) for choice in ParameterGrid(GRIDS[self.name]))
        self.parameters, self.estimator = min(
            fits, key=lambda fit: log_loss(validation.labels, fit[1].predict_proba(validation_x))
        )
        return self

    def scores(self, features: Features, graph: AccountGraph, nodes: np.ndarray) -> np.ndarray:
        return self.estimator.predict_proba(self._matrix(features[nodes]))[:, 1]
