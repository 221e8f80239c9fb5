"""Figures for a binary classifier, and how they are combined."""

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_fscore_support, roc_auc_score

THRESHOLD = 0.5


def binary_metrics(labels: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """IO is the positive class. The areas come from the scores, the others from the threshold."""
    precision, recall, f1, _ = precision_recall_fscore_support(
        labels.astype(int), (scores >= THRESHOLD).astype(int), labels=[0, 1], zero_division=0
    )
    return {
        "f1": float(f1[1]),
        "macro_f1": float(f1.mean()),
        "precision": float(precision[1]),
        "recall": float(recall[1]),
        "false_positive_rate": float(1 - recall[0]),
        "auc": float(roc_auc_score(labels, scores)),
        "average_precision": float(average_precision_score(labels, scores)),
    }


def harmonic_mean(means: np.ndarray, deviations: np.ndarray) -> tuple[float, float]:
    """The harmonic mean and its propagated standard deviation (the graph paper's equations 15 and 18)."""
    if (means == 0).any():
        return 0.0, float("nan")
    mean = len(means) / np.sum(1 / means)
    return float(mean), float(mean**2 / len(means) * np.sqrt(np.sum((deviations / means**2) ** 2)))
