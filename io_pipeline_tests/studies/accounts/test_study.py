import pandas as pd
import pytest

from io_pipeline.simulate.dumps import read_truth
from io_pipeline.studies.accounts.features import FEATURES
from io_pipeline.studies.accounts.trials import Trials
from io_pipeline.tracking.store import open_client
from io_pipeline_tests.inputs import cells_of
from io_pipeline_tests.workspace import Workspace

CAMPAIGNS = ["sim-amber-1", "sim-basalt-1", "sim-basalt-2", "sim-random", "sim-political", "sim-collection"]
SETTINGS = ["accounts.folds=4", "accounts.trees=15", "accounts.apply_to=sim-collection", "tracking.log_models=false"]


@pytest.fixture(scope="module")
def space(simulated_dumps, tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("accounts")).register(
        [one for one in simulated_dumps[1] if one.name in CAMPAIGNS]
    )
    posts = [
        {"account_id": name, "posted_at": "2019-01-05 10:00", "text": "the very same words, once again"}
        for name in "abc"
    ]
    space.add("tiny", space.write("tiny.csv", posts), platform="twitter", simulated=True)
    space.printed = space.cli("run", "accounts", *(word for setting in SETTINGS for word in ("--set", setting)))
    return space


def prepared(space, *settings):
    lake = space.lake(*SETTINGS, *settings)
    [features] = cells_of(lake, "account_features")
    return features.read(), [one for one in lake.campaigns.values() if one.role != "unlabelled"], lake.settings.accounts


def table(space, name):
    run_id = space.result("accounts")["run_id"]
    return pd.read_parquet(
        open_client(space.lake()).download_artifacts(run_id, f"tables/{name}.parquet", str(space.folder))
    )


def test_table_v_has_every_model_and_a_tiny_campaign_gets_a_reason(space):
    rows = space.frame("select * from metrics where study = 'accounts' and is_headline and metric = 'auc'")
    assert len(rows) == 3 * 4 and rows.query("model == 'random_forest'")["value"].mean() > 0.55
    assert "tiny is not cross-validated: it has 3 accounts" in space.printed
    assert set(table(space, "table_vi_and_unbalanced")["variant"]) == {
        "metadata",
        "temporal",
        "stylometry",
        "source",
        "unbalanced",
    }
    assert table(space, "gini_importance").groupby("campaign")["importance"].sum().tolist() == pytest.approx([1] * 3)


def test_every_model_finds_a_planted_difference_and_no_more(space):
    accounts, campaigns, settings = prepared(space, "accounts.ablations=false")
    accounts[FEATURES] = 0.0
    accounts["followers"] = 100.0 * (accounts["campaign"] == "sim-amber-1")
    trials = Trials(accounts, campaigns, settings, 0).within_campaigns()
    assert {(one.train_on, one.metrics["test"]["auc"]) for one in trials} == {
        ("sim-amber-1", 1),
        ("sim-basalt-1", 0.5),
        ("sim-basalt-2", 0.5),
    }


def test_unseen_campaigns_and_operations(space):
    assert len(table(space, "unseen_campaign")) == 4 * 3
    held_out = table(space, "unseen_operation").set_index("test_on")["train_on"]
    assert held_out["sim-basalt-1+sim-basalt-2"] == "sim-amber-1+tiny"


def test_false_positives_are_counted_on_controls_that_no_model_saw(space, monkeypatch):
    accounts, campaigns, settings = prepared(space)
    trials = Trials(accounts, campaigns, settings, 0)
    trained, fit = set(), trials.fit
    monkeypatch.setattr(trials, "fit", lambda rows: trained.update(rows) or fit(rows))
    assert {one.metrics["test"]["control_accounts"] for one in trials.across_campaigns()} == {
        len(trials.held_out_controls)
    }
    assert trained and not trained & set(trials.held_out_controls)

    accounts.loc[trials.labels == 0, "followers"] = None
    monkeypatch.undo()
    next(trials.within_campaigns())
    assert any("mostly lacks them: followers" in note for note in trials.notes)


def test_characteristics_equal_counts_on_the_posts(space):
    [expected] = space.rows(
        "select avg((client in ('TweetDeck', 'Hootsuite', 'dlvr.it', 'IFTTT'))::int), avg(is_repost::int) "
        "from posts where campaign = 'sim-amber-1'"
    )
    assert tuple(
        table(space, "campaign_shares").set_index("campaign").loc["sim-amber-1", ["scheduled_share", "retweet_share"]]
    ) == pytest.approx(expected)
    fake = table(space, "table_ii").set_index("client").loc["Twitter for  Android"]
    assert fake["imitates"] == "Twitter for Android"
    assert [fake["io_posts"]] == space.column(
        "select count(*) from posts where client = 'Twitter for  Android' and campaign similar to 'sim-(amber|basalt).*'"
    )
    assert {"sim-basalt-1", "sim-basalt-2"} <= set(table(space, "shared_unusual_clients")["campaign"])
    assert table(space, "repeated_texts")["campaigns"].min() == 2


def test_in_the_wild(space, simulated_dumps):
    scores = (
        table(space, "in_the_wild")
        .merge(read_truth(simulated_dumps[0]), on="account_id")
        .groupby("is_io")["score"]
        .mean()
    )
    assert scores[True] > scores[False]
    assert table(space, "table_vii").groupby("is_flagged").size().tolist() == [15, 15]
