"""The paper's four classifiers."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from io_pipeline.evaluation.metrics import binary_metrics
from io_pipeline.evaluation.splits import is_one_sided

FOREST = "random_forest"


def usable_features(accounts: pd.DataFrame, labels: np.ndarray, names: list[str]) -> list[str]:
    """A field that one class lacks would tell the classes apart by how they were collected."""
    return [name for name in names if not is_one_sided(accounts[name].notna().to_numpy(), labels)]


class AccountModel:
    def __init__(self, name: str, features: list[str], seed: int, trees: int) -> None:
        self.name, self.candidates, self.seed, self.trees = name, features, seed, trees

    def _steps(self, size: int) -> list[Any]:
        # Followers run from 0 to millions, which would be all that a distance or a margin sees.
        scaling = [FunctionTransformer(np.arcsinh), StandardScaler()]
        return {
            "knn": [*scaling, KNeighborsClassifier(min(5, size))],
            "decision_tree": [DecisionTreeClassifier(random_state=self.seed)],
            "linear_svm": [*scaling, LinearSVC(random_state=self.seed)],
            FOREST: [RandomForestClassifier(self.trees, random_state=self.seed)],
        }[self.name]

    def _matrix(self, accounts: pd.DataFrame) -> np.ndarray:
        return accounts[self.features].to_numpy(float) if self.features else np.zeros((len(accounts), 1))

    def fit(self, accounts: pd.DataFrame, labels: np.ndarray) -> Self:
        self.features = usable_features(accounts, labels, self.candidates)
        self.pipeline = make_pipeline(SimpleImputer(strategy="median"), *self._steps(len(labels)))
        self.pipeline.fit(self._matrix(accounts), labels)
        return self

    def scores(self, accounts: pd.DataFrame) -> np.ndarray:
        x = self._matrix(accounts)
        return (
            expit(self.pipeline.decision_function(x))
            if self.name == "linear_svm"
            else self.pipeline.predict_proba(x)[:, 1]
        )

    def importances(self) -> pd.Series:
        return pd.Series(self.pipeline[-1].feature_importances_[: len(self.features)], self.features)

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Scores for rows in the form of the run's `model_input.parquet`."""
        return frame[["platform", "account_id"]].assign(score=self.scores(frame))


def fold_results(
    model: AccountModel, accounts: pd.DataFrame, labels: np.ndarray, train: np.ndarray, test: np.ndarray
) -> tuple[dict[str, float], pd.Series | None]:
    """The metrics of a fit on the rows `train`, and its importances if it is a forest."""
    metrics = binary_metrics(labels[test], model.fit(accounts.iloc[train], labels[train]).scores(accounts.iloc[test]))
    return metrics, model.importances() if model.name == FOREST else None
