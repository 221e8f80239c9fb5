"""Stacks the signals on their out-of-fold predictions, and sets thresholds on held-out controls."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from io_pipeline.progress import track
from io_pipeline.scoring.signals import Signal
from io_pipeline.studies.graph.tasks import Part

FOLDS = 5
_MAX_BANDS = 5
# An account with this many times more, or fewer, posts than any control is unlike all of them.
_FAR_OUTSIDE = 2


def assign_folds(labels: np.ndarray, operations: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """By account. With three or more operations, each is kept whole, so that the fusion learns what carries over."""
    names, sizes = np.unique(operations[labels == 1], return_counts=True)
    is_by_operation = len(names) >= 3 and sizes.sum() - sizes.max() >= 4 * FOLDS
    count, folds = min(FOLDS, len(names)) if is_by_operation else FOLDS, np.zeros(len(labels), np.int64)
    for label in (0, 1):
        rows = np.flatnonzero(labels == label)
        folds[rows[np.argsort(ranks[rows])]] = np.arange(len(rows)) % count
    if is_by_operation:
        for place, name in enumerate(names[np.argsort(-sizes, kind="stable")]):
            folds[(labels == 1) & (operations == name)] = place % count
    return folds


def cross_fit(signals: dict[str, Signal], known: Part, folds: np.ndarray, account_count: int) -> pd.DataFrame:
    """[accounts, signals]. A labelled account is scored by the fit that lacked it, and any other by all fits."""
    unknown = np.setdiff1d(np.arange(account_count), known.nodes)
    logits = {name: np.zeros(account_count) for name in signals}
    for fold, name in track([(fold, name) for fold in np.unique(folds) for name in signals], "signals"):
        held_out = known.nodes[folds == fold]
        values = signals[name].logits(
            Part(known.nodes[folds != fold], known.labels[folds != fold]), np.concatenate([held_out, unknown])
        )
        logits[name][held_out] = values[: len(held_out)]
        logits[name][unknown] += values[len(held_out) :] / len(np.unique(folds))
    return pd.DataFrame(logits)


@dataclass(frozen=True)
class Fusion:
    # [accounts, signals]: how far each signal moves an account's log odds from the usual control's.
    pushes: pd.DataFrame
    weights: pd.Series
    scores: np.ndarray


def fuse(logits: pd.DataFrame, known: Part) -> Fusion:
    """Logistic regression with weights of at least 0, so that no signal is used backwards."""
    controls = logits.iloc[known.nodes[known.labels == 0]]
    x = ((logits - controls.median()) / logits.iloc[known.nodes].std().clip(lower=1e-9)).fillna(0)
    rows, signs = np.column_stack([x.to_numpy()[known.nodes], np.ones(len(known.nodes))]), 2 * known.labels - 1
    balance = (len(signs) / 2 / np.bincount(known.labels))[known.labels]

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        margins, weights = signs * (rows @ point), np.append(point[:-1], 0)
        return weights @ weights / 2 - balance @ log_expit(margins), weights - (
            balance * signs * expit(-margins)
        ) @ rows

    point = minimize(loss, np.zeros(rows.shape[1]), jac=True, bounds=[(0, None)] * x.shape[1] + [(None, None)]).x
    pushes = x * point[:-1]
    return Fusion(pushes, pd.Series(point[:-1], logits.columns), expit(pushes.sum(axis=1).to_numpy() + point[-1]))


def flag(
    scores: np.ndarray, posts: np.ndarray, control_scores: np.ndarray, control_posts: np.ndarray, rate: float
) -> pd.DataFrame:
    """p_value, flagged, and why a flag is withheld.

    The p-value is the share of controls of like activity, counting the account itself, that score as high.
    """
    needed = ceil(1 / rate) - 1
    edges = np.zeros(0)
    for bands in range(min(_MAX_BANDS, len(control_posts) // (3 * needed + 3)), 1, -1):
        tried = np.setdiff1d(
            np.quantile(control_posts, np.arange(1, bands) / bands, method="lower"), control_posts.max()
        )
        if np.bincount(np.searchsorted(tried, control_posts), minlength=len(tried) + 1).min() >= needed:
            edges = tried
            break
    p_values = np.ones(len(scores))
    for band in range(len(edges) + 1):
        peers, is_in = (
            np.sort(control_scores[np.searchsorted(edges, control_posts) == band]),
            np.searchsorted(edges, posts) == band,
        )
        p_values[is_in] = (1 + len(peers) - np.searchsorted(peers, scores[is_in])) / (1 + len(peers))
    low, high = control_posts.min(), control_posts.max()
    withheld = pd.Series(None, range(len(scores)), dtype="str")
    withheld[(posts > _FAR_OUTSIDE * high) | (posts * _FAR_OUTSIDE < low)] = (
        f"Its number of posts is far outside the controls' range of {low:,} to {high:,}, so no false-positive rate is known."
    )
    if len(control_scores) < needed:
        withheld[:] = (
            f"A false-positive rate of {rate:.2%} needs {needed:,} controls, and there are {len(control_scores):,}."
        )
    return pd.DataFrame({"p_value": p_values, "flagged": (p_values <= rate) & withheld.isna(), "withheld": withheld})
