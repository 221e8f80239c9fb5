"""The graph target through Dagster and MLflow, on simulated dumps."""

import dagster as dg
import mlflow
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from io_pipeline.pipeline.states import Kind, States
from io_pipeline.studies.graph.trials import Bench
from io_pipeline.tracking.store import open_client
from io_pipeline_tests.inputs import cells_of
from io_pipeline_tests.workspace import Workspace

SETTINGS = [
    "inclusion.min_posts=20", "inclusion.min_url_shares=10", "inclusion.min_active_months=1", "coordination.edge_min_co_urls=5",
    "encodings.node2vec_walks=1", "graph.models=mlp,mp_gcn", "graph.seeds=0", "graph.max_epochs=30", "graph.learning_rate=0.01",
    "graph.ig_steps=32",
]  # fmt: skip
OPTIONS = [word for setting in SETTINGS for word in ("--set", setting)]
CAMPAIGNS = ["sim-amber-1", "sim-amber-2", "sim-basalt-1", "sim-basalt-2", "sim-political"]


@pytest.fixture(scope="module")
def space(simulated_dumps, tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("graph"), "a 'home' é #5%")
    space.register([campaign for campaign in simulated_dumps[1] if campaign.name in CAMPAIGNS])
    assert "simulated data" in space.cli("run", "graph", *OPTIONS)
    return space


def artifact(space, run_id, path):
    return open_client(space.lake()).download_artifacts(run_id, path, str(space.folder))


def test_mlflow_has_a_parent_and_a_child_for_each_fit_linked_from_dagster(space):
    client, facts = open_client(space.lake()), space.result("graph")
    children = client.search_runs([facts["experiment"]], f"tags.mlflow.parentRunId = '{facts['run_id']}'")
    assert sorted(
        (run.data.params["task"], run.data.params["model"], run.data.params["variant"]) for run in children
    ) == [
        (task, model, mode)
        for task in ("A1", "A2", "B1", "B2")
        for model in ("mlp", "mp_gcn")
        for mode in ("inductive", "joint")
    ]
    with dg.DagsterInstance.from_config(str(space.home.dagster)) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("graph_study"))
    assert event.asset_materialization.metadata["mlflow_run"].value.endswith(facts["run_id"])
    for run in [client.get_run(facts["run_id"]), *children]:
        assert run.info.status == "FINISHED" and run.data.params["graph.gamma_max"] == "0.54"
        assert run.data.tags["dagster_run_id"] == event.run_id and run.data.tags["data"] == "simulated"
        assert len(run.data.tags["data_fingerprint"]) == 16
    stored = {file.path for folder in ("tables", "figures") for file in client.list_artifacts(facts["run_id"], folder)}
    tables = [
        "table_2",
        "ig_by_group",
        "ig_by_network_feature",
        "ig_by_domain",
        "appendix_e_domains",
        "interacting_controls",
        "inclusion",
    ]
    assert stored >= {f"tables/{name}.{kind}" for name in tables for kind in ("parquet", "json")} | {
        "figures/figure_4_co_urls.png"
    }


def test_a_logged_model_loads_and_gives_the_scores_behind_the_metric(space):
    [(run_id, auc)] = space.rows(
        "select run_id, value from metrics where is_headline and (task, model, metric) = ('B1', 'mp_gcn', 'auc')"
    )
    graph = pd.read_parquet(artifact(space, space.result("graph")["run_id"], "model_input.parquet"))
    scores = mlflow.pyfunc.load_model(artifact(space, run_id, "model")).predict(graph)
    logged = pd.read_parquet(artifact(space, run_id, "tables/predictions.parquet")).query("split == 'test'")
    both = logged.merge(scores, on=["platform", "account_id"])
    assert list(both["score_y"]) == pytest.approx(list(both["score_x"]))
    assert roc_auc_score(both["campaign"] == "sim-amber-2", both["score_y"]) == pytest.approx(auc)


def test_task_a_is_the_harmonic_mean_of_its_subtasks(space):
    values = dict(space.rows("select task, value from metrics where is_headline and (model, metric) = ('mlp', 'auc')"))
    assert values["A"] == pytest.approx(2 / (1 / values["A1"] + 1 / values["A2"]))


def test_an_unlabelled_collection_changes_no_result(space, simulated_dumps):
    before = space.result("graph")
    space.register([campaign for campaign in simulated_dumps[1] if campaign.role == "unlabelled"]).build(
        with_pairs=True
    )
    assert States(space.lake()).target("graph").kind == Kind.CURRENT
    assert "Everything was up to date" in space.cli("run", "graph", *OPTIONS) and space.result("graph") == before


def test_the_papers_own_rules_say_what_they_removed(space):
    assert "inclusion.min_posts=300 removed" in space.cli("run", "graph", status=1)


def test_an_interrupted_sweep_resumes(space, monkeypatch):
    lake = space.lake(*SETTINGS, "sweeps.gamma_max=0.3,0.54", "sweeps.k_top=2500")
    fits, trial = [], Bench.trial

    def counted(*arguments, **options):
        fits.append(1)
        if len(fits) == 4:
            raise KeyboardInterrupt
        return trial(*arguments, **options)

    monkeypatch.setattr(Bench, "trial", counted)
    with pytest.raises(KeyboardInterrupt):
        cells_of(lake, "censoring_sweeps")
    assert space.column("select count(*) from metrics where variant like 'gamma_max%'") == [0]
    cells_of(lake, "censoring_sweeps")
    # Two distinct points on four subtasks, and the one that was cut short.
    assert len(fits) == 2 * 4 + 1
    at_defaults = "select distinct value from metrics where (task, model, split, metric) = ('A1', 'mlp', 'test', 'auc') and variant in "
    assert len(space.rows(at_defaults + "('joint', 'gamma_max=0.54', 'k_top=2500')")) == 1


def test_encodings_are_chosen_on_validation_data(space):
    cells_of(space.lake(*SETTINGS, "graph.models=lr", "graph.encodings=network,random_walk"), "encoding_search")
    rows = space.frame(
        "select * from metrics where model = 'lr' and split = 'validation' and metric = 'f1' and seed = 0"
    )
    assert rows["variant"].nunique() == 4 + 1
    best = rows[rows["variant"] == "best encodings"].set_index("task")["value"]
    assert best.to_dict() == rows.groupby("task")["value"].max().to_dict()
