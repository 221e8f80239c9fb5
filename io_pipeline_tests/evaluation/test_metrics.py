import numpy as np
import pytest
from sklearn import metrics as sk

from io_pipeline.evaluation.metrics import binary_metrics, harmonic_mean, recall_at


def test_auc_comes_from_scores_and_f1_from_the_threshold():
    found = binary_metrics(np.array([1, 1, 0, 0, 0]), np.array([0.9, 0.4, 0.6, 0.3, 0.1]))
    expected = {"auc": 5 / 6, "f1": 1 / 2, "macro_f1": (1 / 2 + 2 / 3) / 2, "false_positive_rate": 1 / 3}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_the_propagated_error_of_a_harmonic_mean_matches_sampling():
    means, deviations = np.array([0.9, 0.6, 0.75]), np.array([0.01, 0.02, 0.005])
    sampled = 3 / (1 / np.random.default_rng(0).normal(means, deviations, (200_000, 3))).sum(axis=1)
    assert harmonic_mean(means, deviations) == pytest.approx((sampled.mean(), sampled.std()), rel=0.01)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("is_balanced", [False, True])
def test_metrics_equal_scikit_learns_with_tied_scores(seed, is_balanced):
    rng = np.random.default_rng(seed)
    labels = (rng.random(200) < 0.2).astype(int)
    scores = (0.25 * labels + 0.7 * rng.random(200)).round(1)
    weight = {"sample_weight": 1 / np.bincount(labels)[labels] if is_balanced else None}
    expected = {
        "accuracy": sk.accuracy_score(labels, scores >= 0.5, **weight),
        "precision": sk.precision_score(labels, scores >= 0.5, **weight),
        "macro_f1": sk.f1_score(labels, scores >= 0.5, average="macro", **weight),
        "macro_recall": sk.recall_score(labels, scores >= 0.5, average="macro", **weight),
        "auc": sk.roc_auc_score(labels, scores),
        "average_precision": sk.average_precision_score(labels, scores, **weight),
    }
    found = binary_metrics(labels, scores, is_balanced)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    false_rates, true_rates, _ = sk.roc_curve(labels, scores, drop_intermediate=False)
    assert recall_at(labels, scores, 0.1) == true_rates[false_rates <= 0.1].max()
