import json
from concurrent.futures import ThreadPoolExecutor

import dagster as dg
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from io_pipeline.assets.launch import Launcher
from io_pipeline.pipeline.tables.content import plan_of, window_rows
from io_pipeline.studies.content.linear import LinearText
from io_pipeline.studies.content.regression import regress
from io_pipeline.studies.content.rows import Rows
from io_pipeline.studies.content.tasks import Splitter
from io_pipeline.studies.content.trials import STYLES, feature_sets, month_records
from io_pipeline.tracking.store import open_client
from io_pipeline_tests.inputs import cells_of, inputs_of
from io_pipeline_tests.workspace import Workspace

CAMPAIGNS = ["sim-amber-1", "sim-amber-2", "sim-reddit-io", "sim-random", "sim-political", "sim-reddit-control"]
MONTH = "2019-03"


@pytest.fixture(scope="module")
def space(simulated_dumps, tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("content")).register(
        [one for one in simulated_dumps[1] if one.name in CAMPAIGNS]
    )


def prepared(space, *settings):
    inputs = inputs_of(space.lake(*settings), "content_months", MONTH)
    return plan_of(inputs), window_rows(inputs)


def test_no_post_is_on_both_sides_and_no_account_but_task_2s_trolls(space):
    plan, table = prepared(space)
    posts, settings = table.to_pandas(), plan.settings
    splitter, seen = Splitter(posts, 0, settings), set()
    for experiment in plan.experiments(MONTH):
        split = splitter.split(experiment)
        train, test = posts.iloc[split.train], posts.iloc[split.test]
        assert not set(train["post_key"]) & set(test["post_key"])
        both = train[train["account_id"].isin(test["account_id"])]
        assert set(both["campaign"]) == (set(experiment.train.campaigns) if experiment.task == "2" else set())
        sizes = train["campaign"].value_counts()
        controls = sizes.reindex(experiment.controls).dropna()
        assert controls.sum() == 2 * sizes.reindex(experiment.train.campaigns).sum()
        if experiment.task == "1":
            assert controls.max() - controls.min() <= 1
        if experiment.task == "2":
            assert all("account_timing" not in groups for groups in feature_sets(experiment, settings).values())
        seen.add((experiment.task, experiment.variant))
    assert {task for task, _ in seen} == set("12345")
    assert seen >= {("3", "weekly"), ("3", "three-month training"), ("1", "against sim-random")}


def test_lists_topics_and_importances_do_not_change_with_the_test_rows(space):
    plan, table = prepared(
        space, "content.tasks=2", "content.variations=", "content.models=stacked,forest", "content.trees=5"
    )
    texts = [
        ["changed"] if month == MONTH else words
        for month, words in zip(table["month"].to_pylist(), table["words"].to_pylist(), strict=True)
    ]
    changed = table.set_column(table.column_names.index("words"), "words", pa.array(texts))
    before, after = (month_records(rows, MONTH, plan, plan.settings) for rows in (table, changed))
    for first, second in zip(before, after, strict=True):
        assert first["lists"] == second["lists"] and first["importances"] == second["importances"]
        assert first["metrics"] != second["metrics"]
        assert "account_timing" not in {group for group, _, _ in first["importances"]}


def test_results_are_the_same_side_by_side_as_one_at_a_time(space, monkeypatch):
    campaigns = "content.campaigns=sim-amber-1,sim-random"

    def records(tasks, variations):
        plan, table = prepared(space, campaigns, f"content.tasks={tasks}", f"content.variations={variations}")
        found = month_records(table, MONTH, plan, plan.settings)
        return [record for record in found if record["variant"] == "monthly"]

    together = records("1,2,3", "ladder")
    monkeypatch.setattr("io_pipeline.studies.content.trials._ROWS_IN_FLIGHT", 0)
    for record in together:
        [alone] = records(record["task"], "")
        assert record["importances"] == alone["importances"]
        assert record["metrics"] == pytest.approx(alone["metrics"], abs=1e-12)
    assert len(together) == 3


def test_linear_fits_in_threads_keep_to_their_seed(space):
    _, table = prepared(space)
    rows, labels = Rows(table), table["campaign"].to_numpy() == "sim-amber-1"

    def coefficients(_):
        style = rows.numbers("word_count")[:, None]
        return LinearText(set(), 0).fit(rows, style, labels.astype(int), np.ones(len(rows))).coefficients

    alone = coefficients(0)
    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(one, alone) for one in pool.map(coefficients, range(3)))


def test_a_month_runs_by_itself_and_an_empty_one_does_not_fail(space):
    with Launcher(space.lake("content.tasks=2", "content.variations=")) as launcher:
        for month in ("2019-01", "2018-05"):
            launcher.run("content_by_month", tags={"dagster/partition": month})
        assert launcher.instance.get_materialized_partitions(dg.AssetKey("content_months")) >= {"2019-01", "2018-05"}
    january = cells_of(space.lake("content.tasks=2", "content.variations="), "content_months")[0]
    assert {json.loads(record)["skipped"] for record in january.read()["record"]} == {
        "fewer posts to train on than content.min_train_posts"
    }


def test_the_target_logs_all_five_tasks_with_months_as_steps(space):
    printed = space.cli("run", "content", "--set", "content.variations=", "--set", "content.min_test_posts=20")
    assert "stacked" in printed and "simulated" in printed
    rows = space.frame("select * from metrics where study = 'content' and is_headline and metric = 'auc'")
    assert set(rows["task"]) == set("12345") and rows.groupby("task")["value"].mean()[["2", "4"]].min() > 0.6
    series = rows[(rows["task"] == "1") & rows["test_on"].str.contains("twitter")]
    client = open_client(space.lake())
    history = client.get_metric_history(series["run_id"].iloc[0], "test_auc")
    assert sorted((point.step, point.value) for point in history) == list(
        enumerate(series.sort_values("month")["value"])
    )
    figures = {file.path for file in client.list_artifacts(space.result("content")["run_id"], "figures")}
    assert figures >= {"figures/figure_2_feature_importance.png", "figures/figure_3_retweet_network.png"}


def test_the_ladder_adds_one_group_at_a_time(space):
    plan, table = prepared(space, "content.tasks=4", "content.variations=ladder")
    results = {one["variant"]: one["metrics"]["auc"] for one in month_records(table, MONTH, plan, plan.settings)}
    assert len(results) == 6 and len(set(results.values())) == 5
    assert results["monthly"] == results["ladder 4: + account timing"]


def test_the_regression_has_least_squares_coefficients_and_hc1_errors():
    rng = np.random.default_rng(0)
    months = [f"{2015 + n // 12}-{n % 12 + 1:02d}" for n in range(30)]
    results = pd.DataFrame(
        {"month": months * 2, "task": ["1"] * 30 + ["3"] * 30, "operation": "x", "platform": "twitter"}
    )
    f1 = 0.9 - 0.1 * (results["task"] == "3") + rng.normal(0, 0.01, 60) * np.repeat([1, 5], 30)
    counts = {name: rng.integers(100, 900, 60) for name in ("train_io_posts", "test_io_posts", "test_control_posts")}
    results = results.assign(macro_f1=f1, macro_precision=f1, macro_recall=f1, **counts, **dict.fromkeys(STYLES, 0.5))
    table = regress(results, pd.DataFrame({"month": months[::4], "significance": range(8)}))
    row = table.query("specification == '1 baseline' and outcome == 'macro_f1' and term == 'task 3'").iloc[0]
    first, third = f1[:30], f1[30:]
    assert row["coefficient"] == pytest.approx(third.mean() - first.mean())
    assert row["standard_error"] == pytest.approx(np.sqrt((first.var(ddof=0) + third.var(ddof=0)) / 30 * 60 / 58))
    assert "event significance" in set(table["term"]) and not table["term"].str.startswith("share with").any()
