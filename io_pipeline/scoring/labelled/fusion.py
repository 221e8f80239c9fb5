"""Folds of the labelled accounts, and the logistic regression that stacks the signals' held-out logits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit

FOLDS = 5
_MIN_OPERATIONS = 3
# Without its largest operation, a fit must still have this many IO accounts.
_MIN_REMAINING = 4 * FOLDS


def assign_folds(labels: np.ndarray, operations: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """By account. With three or more operations, each is kept whole, so that the fusion learns what carries over."""
    names, sizes = np.unique(operations[labels == 1], return_counts=True)
    is_by_operation = len(names) >= _MIN_OPERATIONS and sizes.sum() - sizes.max() >= _MIN_REMAINING
    count = min(FOLDS, len(names)) if is_by_operation else FOLDS
    folds = np.zeros(len(labels), np.int64)
    for label in (0, 1):
        rows = np.flatnonzero(labels == label)
        folds[rows[np.argsort(ranks[rows])]] = np.arange(len(rows)) % count
    if is_by_operation:
        for place, name in enumerate(names[np.argsort(-sizes, kind="stable")]):
            folds[(labels == 1) & (operations == name)] = place % count
    return folds


@dataclass(frozen=True)
class Fusion:
    # By signal.
    usual: pd.Series
    spreads: pd.Series
    weights: pd.Series
    intercept: float

    def pushes(self, logits: pd.DataFrame) -> pd.DataFrame:
        """[accounts, signals]: how far each signal moves an account's log odds from the usual control's."""
        return ((logits - self.usual) / self.spreads).fillna(0) * self.weights

    def log_odds(self, logits: pd.DataFrame) -> np.ndarray:
        return self.pushes(logits).sum(axis=1).to_numpy() + self.intercept


def fit_fusion(logits: pd.DataFrame, labels: np.ndarray) -> Fusion:
    """With weights of at least 0, so that no signal is used backwards. Both classes weigh the same."""
    unweighted = Fusion(logits[labels == 0].median(), logits.std().clip(lower=1e-9), pd.Series(1.0, logits.columns), 0)
    rows = np.column_stack([unweighted.pushes(logits), np.ones(len(labels))])
    signs = 2 * labels - 1
    balance = (len(labels) / 2 / np.bincount(labels))[labels]

    def loss_and_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (rows @ point)
        penalised = np.append(point[:-1], 0)
        loss = penalised @ penalised / 2 - balance @ log_expit(margins)
        return loss, penalised - (balance * signs * expit(-margins)) @ rows

    bounds = [(0, None)] * logits.shape[1] + [(None, None)]
    point = minimize(loss_and_gradient, np.zeros(rows.shape[1]), jac=True, bounds=bounds).x
    return Fusion(unweighted.usual, unweighted.spreads, pd.Series(point[:-1], logits.columns), point[-1])
