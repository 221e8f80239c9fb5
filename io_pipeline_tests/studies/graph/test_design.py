import numpy as np
import pandas as pd
import pytest

from io_pipeline.lake.campaigns import make_campaign
from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.descriptions import interacting_controls
from io_pipeline.studies.graph.interarrival import cdf_distances, co_url_matrix
from io_pipeline.studies.graph.tasks import plan_design

RELEASES = {
    "x2": ("x", "2020-05"),
    "x1": ("x", "2019-01"),
    "y1": ("y", "2019-03"),
    "y2": ("y", "2021-01"),
    "z1": ("z", "2019-09"),
}


def test_tasks_follow_from_operations_and_releases():
    campaigns = [
        make_campaign(name, {"role": "io", "paths": "p", "operation": op, "released": month})
        for name, (op, month) in RELEASES.items()
    ]
    campaigns.append(make_campaign("c", {"role": "control", "paths": "p"}))
    accounts = pd.DataFrame(
        {"platform": "t", "account_id": map(str, range(120)), "campaign": np.repeat([*RELEASES, "c"], 20)}
    )
    tasks = {task.name: task for task in plan_design(accounts, campaigns, 10, str).tasks(0, GraphSettings())}

    def held(part):
        return accounts["campaign"].iloc[part.nodes].value_counts().to_dict()

    assert list(tasks) == ["A1", "B1", "A2", "B2", "A3", "B3"]
    assert [held(part) for part in (tasks["A1"].train, tasks["A1"].validation, tasks["A1"].test)] == [
        {"x1": 16, "c": 12}, {"x1": 4, "c": 4}, {"x2": 20, "c": 4},
    ]  # fmt: skip
    assert held(tasks["B1"].train) == {"y1": 20, "z1": 20, "c": 12}
    assert tasks["A1"].test.nodes.tolist() == tasks["B1"].test.nodes.tolist()
    assert [name for name, task in tasks.items() if task.is_in_sample] == ["A3", "B3"]
    for task in tasks.values():
        nodes = np.concatenate([part.nodes for part in (task.train, task.validation, task.test)])
        assert len(set(nodes)) == len(nodes)


def test_the_matrix_is_normalised_by_both_sizes():
    histograms = pd.DataFrame(
        {"lead_campaign": ["a", "a", "b"], "lag_campaign": ["b", "b", "b"], "tau": [1, 2, 1], "n": [4, 6, 50]}
    )
    assert co_url_matrix(histograms, pd.Series({"a": 2, "b": 5})).to_numpy().tolist() == [[0, 1], [0, 2]]


def test_distances_between_cdfs():
    distances = cdf_distances(pd.DataFrame({"a": [0.5, 0.9, 1], "b": [0.1, 0.7, 1]}))
    expected = {"mean_absolute": 0.2, "kolmogorov_smirnov": 0.4, "mean_squared": 0.2 / 3}
    assert {name: table.loc["a", "b"] for name, table in distances.items()} == pytest.approx(expected)


def test_interacting_controls_are_ranked_within_follower_bands():
    controls = pd.DataFrame(
        {"account_id": list("abcde"), "follower_count": [100, 7, 101, None, 5], "io_co_urls": [1, 9, 3, 2, 0]}
    )
    table = interacting_controls(controls.assign(campaign="c", platform="t", co_urls=9))
    assert table[["follower_band", "account_id"]].to_numpy().tolist() == [
        ["up to 100", "b"], ["up to 100", "a"], ["101 to 1,000", "c"], ["unknown", "d"],
    ]  # fmt: skip
