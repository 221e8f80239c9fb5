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


def test_an_operation_that_fills_its_collection_is_found_and_told(space):
    assert scores_of(space, "takedowns/thailand")["flagged"].mean() >= 0.8
    brief = space.cli("explain", "--cluster", "1")
    members = "posts semi join (from account_scores where cluster = 1) using (account_id)"
    [(reposts, replies, in_office_hours)] = space.rows(
        f"""select count(*) filter (text like 'RT @army2pr:%'),
            count(*) filter (text like '@FWPthailand %' and reply_to_account_id is not null),
            avg((hour(posted_at) between 1 and 8)::integer) from {members}"""
    )
    assert f"amplified @army2pr ({reposts:,} times), @armypr_news" in brief
    assert f"targeted @FWPthailand ({replies} times)" in brief
    assert f"{in_office_hours:.0%} of their posts fall in the eight hours from 01:00" in brief
    assert "made in 2 waves" in brief and "Bangkok" in brief


def test_a_crowd_is_left_alone(space):
    assert scores_of(space, "london")["flagged"].mean() <= 0.005
