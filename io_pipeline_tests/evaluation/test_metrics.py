import numpy as np
import pytest

from io_pipeline.evaluation.metrics import binary_metrics, harmonic_mean


def test_auc_comes_from_scores_and_f1_from_the_threshold():
    found = binary_metrics(np.array([1, 1, 0, 0, 0]), np.array([0.9, 0.4, 0.6, 0.3, 0.1]))
    expected = {"auc": 5 / 6, "f1": 1 / 2, "macro_f1": (1 / 2 + 2 / 3) / 2, "false_positive_rate": 1 / 3}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_the_propagated_error_of_a_harmonic_mean_matches_sampling():
    means, deviations = np.array([0.9, 0.6, 0.75]), np.array([0.01, 0.02, 0.005])
    sampled = 3 / (1 / np.random.default_rng(0).normal(means, deviations, (200_000, 3))).sum(axis=1)
    assert harmonic_mean(means, deviations) == pytest.approx((sampled.mean(), sampled.std()), rel=0.01)
