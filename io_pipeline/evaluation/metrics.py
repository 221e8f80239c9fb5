"""Figures for a binary classifier, and how they are combined."""

import numpy as np

THRESHOLD = 0.5


def _curve(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The true and the false positives at each distinct score, from the highest down, starting at none."""
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    hits = np.cumsum(labels[order])[ends]
    return np.append(0, hits), np.append(0, ends + 1 - hits)


def binary_metrics(labels: np.ndarray, scores: np.ndarray, is_balanced: bool = False) -> dict[str, float]:
    """IO is the positive class. The areas come from the scores, the others from the threshold.

    The values are scikit-learn's, whose checks cost more than a fold's fit. `is_balanced` weighs the classes equally.
    """
    labels = labels.astype(np.int64)
    sizes = np.bincount(labels, minlength=2)
    weights = 1 / sizes if is_balanced else np.ones(2)
    confusion = np.bincount(2 * labels + (scores >= THRESHOLD), minlength=4).reshape(2, 2) * weights[:, None]
    right, actual, called = np.diag(confusion), confusion.sum(axis=1), confusion.sum(axis=0)
    precision, recall, f1 = right / np.where(called, called, 1), right / actual, 2 * right / (actual + called)
    hits, alarms = _curve(labels, scores)
    precisions = hits[1:] * weights[1] / (hits[1:] * weights[1] + alarms[1:] * weights[0])
    values = {
        "accuracy": right.sum() / actual.sum(),
        "f1": f1[1],
        "precision": precision[1],
        "recall": recall[1],
        "macro_f1": f1.mean(),
        "macro_precision": precision.mean(),
        "macro_recall": recall.mean(),
        "false_positive_rate": 1 - recall[0],
        "auc": np.trapezoid(hits, alarms) / sizes[0] / sizes[1],
        "average_precision": np.diff(hits) @ precisions / sizes[1],
    }
    return {name: float(value) for name, value in values.items()}


def recall_at(labels: np.ndarray, scores: np.ndarray, false_positive_rate: float) -> float:
    """The best recall of any threshold that flags at most this share of the controls."""
    hits, alarms = _curve(labels.astype(np.int64), scores)
    return float(hits[alarms <= false_positive_rate * alarms[-1] + 1e-9].max() / hits[-1])


def over_folds(folds: list[dict[str, float]]) -> dict[str, float]:
    """Each figure's mean, and its standard deviation under its name with `_sd`."""
    values = {name: np.array([fold[name] for fold in folds]) for name in folds[0]}
    return {name: float(one.mean()) for name, one in values.items()} | {
        f"{name}_sd": float(one.std(ddof=1)) for name, one in values.items()
    }


def harmonic_mean(means: np.ndarray, deviations: np.ndarray) -> tuple[float, float]:
    """The harmonic mean and its propagated standard deviation (the graph paper's equations 15 and 18)."""
    if (means == 0).any():
        return 0.0, float("nan")
    mean = len(means) / np.sum(1 / means)
    return float(mean), float(mean**2 / len(means) * np.sqrt(np.sum((deviations / means**2) ** 2)))
