"""Floors on the quicker real sets, a little under the figures in docs/scoring.md."""

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from io_pipeline_tests.inputs import cells_of
from io_pipeline_tests.workspace import REAL_DATA, needs_real_data

pytestmark = needs_real_data


def scores_of(space, name):
    space.add("c", REAL_DATA / name, role="unlabelled")
    [cell] = cells_of(space.lake(), "account_scores")
    return cell.read()


@pytest.mark.parametrize(("name", "operation", "recall"), [("stocks", "network", 0.8), ("honduras", "io", 0.45)])
def test_an_operation_is_found_among_others(space, name, operation, recall):
    known = scores_of(space, name).merge(pd.read_csv(REAL_DATA / f"{name}-labels.csv", dtype=str))
    is_io = known["label"] == operation
    assert roc_auc_score(is_io, known["score"]) >= 0.97
    assert known["flagged"][is_io].mean() >= recall and known["flagged"][~is_io].mean() <= 0.01


def test_an_operation_that_fills_its_collection_is_found(space):
    assert scores_of(space, "takedowns/thailand")["flagged"].mean() >= 0.8


def test_a_crowd_is_left_alone(space):
    assert scores_of(space, "london")["flagged"].mean() <= 0.005
