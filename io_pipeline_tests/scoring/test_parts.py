"""The parts of the labelled score, on arrays."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.scoring.labelled import graph, signals
from io_pipeline.scoring.labelled.cohort import Choices, Cohort
from io_pipeline.scoring.labelled.fairness import audit_groups
from io_pipeline.scoring.labelled.fusion import assign_folds
from io_pipeline.scoring.labelled.scorer import fit_scorer
from io_pipeline.scoring.labelled.threshold import flag
from io_pipeline.scoring.labelled.trees import tree_arrays, votes
from io_pipeline.scoring.saved import read_model, write_model
from io_pipeline.scoring.terms import Terms
from io_pipeline.settings import GraphSettings
from io_pipeline.studies.accounts.features import FEATURES
from io_pipeline.studies.graph.detector import Detector
from io_pipeline.studies.graph.features import EncodedGraph
from io_pipeline.studies.graph.tasks import Part

CHOICES = Choices({"graph"}, {"2019-01"}, "gcn", GraphSettings(encodings=[], max_epochs=20, gamma_max=100), 0)


def controls_of(scores, posts):
    return pd.DataFrame({"fold": 0, "score": scores, "posts": posts})


def cohort_of(rng, labels, encoded=None):
    """IO accounts have more of the first words, and of the first habit. The last term is a date that only they cover."""
    accounts = pd.DataFrame({"platform": "p", "account_id": np.arange(len(labels)).astype(str), "posts": 10})
    habits = pd.DataFrame(rng.normal(size=(len(labels), 3)) + np.outer(labels, [1, 0, 0]), columns=FEATURES[:3])
    counts = np.column_stack([rng.poisson(0.3 + np.outer(labels, np.arange(200) < 10) / 2), labels])
    names = pd.DataFrame({"kind": ["word"] * 200 + ["day"], "text": np.arange(201).astype(str), "month": None})
    names.loc[200, "month"] = "2015-01"
    terms = Terms(sparse.csr_array(counts.astype("float32")), names.astype("str"))
    return Cohort(accounts, habits.reindex(columns=FEATURES), terms, lambda: encoded)


def fitted(rng, choices=CHOICES):
    labels = np.repeat([1, 0], [40, 300])
    folds = assign_folds(labels, np.array(["x"] * 340), rng.permutation(340))
    return fit_scorer(cohort_of(rng, labels), labels, folds, choices)


def test_flags_keep_their_rate_in_every_band_of_activity():
    rng = np.random.default_rng(0)
    posts, new_posts = (rng.choice([10, 1000], size) for size in (4000, 20_000))
    flags = flag(rng.normal(new_posts / 300)[None], new_posts, controls_of(rng.normal(posts / 300), posts), 0.01)
    assert flags.groupby(new_posts)["flagged"].mean().tolist() == pytest.approx([0.01, 0.01], abs=0.005)


def test_an_account_is_compared_with_each_control_under_that_controls_fit():
    controls = pd.DataFrame({"fold": [0, 0, 1, 1], "score": [1, 2, 101, 102], "posts": 5})
    assert flag(np.array([[1.5], [103]]), np.array([5]), controls, 0.5)["p_value"].tolist() == [2 / 5]


def test_a_flag_is_withheld_far_from_the_controls_or_with_too_few():
    flags = flag(np.ones((1, 3)), np.array([4, 50, 201]), controls_of(0, np.linspace(10, 100, 99).astype(int)), 0.01)
    assert flags["flagged"].tolist() == [False, True, False] and "10 to 100" in flags["withheld"][2]
    assert (
        "needs 99 controls" in flag(np.ones((1, 1)), np.ones(1), controls_of(0, np.ones(98, int)), 0.01)["withheld"][0]
    )


def test_a_fitted_scorer_flags_new_innocents_at_no_more_than_the_chosen_rate(monkeypatch):
    monkeypatch.setattr("io_pipeline.scoring.labelled.habits._TREES", 5)
    shares = []
    for rng in map(np.random.default_rng, range(20)):
        shares.append(fitted(rng).score(cohort_of(rng, np.zeros(1000)), 0.05)["flagged"].mean())
    assert 0.015 < np.mean(shares) <= 0.05


def test_a_signal_that_only_remembers_its_training_accounts_gets_no_weight(monkeypatch):
    def logits(fit, cohort, rows):
        return np.where(np.isin(rows, fit["io"]), 9, np.sin(rows))

    remembers = signals.Signal(
        lambda _, train, __: {"uses": [], "io": train.nodes[train.labels == 1]}, logits, None, "x"
    )
    monkeypatch.setitem(signals.SIGNALS, "remembers", remembers)
    figures = fitted(np.random.default_rng(0)).figures(0.01)
    assert figures["remembers"]["weight"] < 0.2 * figures["vocabulary"]["weight"]


def test_no_fit_has_a_tainted_feature_or_a_date_that_one_class_lacks():
    scorer = fitted(np.random.default_rng(0), Choices({"graph", FEATURES[0]}, *list(vars(CHOICES).values())[1:]))
    assert scorer.fits["accounts"][0]["uses"] == FEATURES[1:3]
    assert set(scorer.fits["vocabulary"][0]["model"]["kinds"]) == {"word"}
    assert list(scorer.without({"content", "account_age"}).fits) == ["habits"]


def test_trees_as_arrays_vote_as_the_forest_does_and_a_loop_is_refused():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(400, 5))
    forest = RandomForestClassifier(20, min_samples_leaf=3, random_state=0).fit(rows[:200], rng.integers(0, 2, 200))
    trees = tree_arrays(forest)
    assert votes(trees, rows) == pytest.approx(forest.predict_proba(rows)[:, 1])
    with pytest.raises(ValueError, match="loop"):
        votes(trees | {"children": 0 * trees["children"]}, rows)
    with pytest.raises(IndexError):
        votes(trees | {"features": trees["features"] + 10**6}, rows)


@pytest.mark.parametrize("model", ["lr", "rf", "gcn", "mp_gcn"])
def test_a_saved_graph_signal_scores_as_its_model_and_an_account_outside_the_graph_not_at_all(
    model, tmp_path, monkeypatch
):
    rng = np.random.default_rng(0)
    labels = np.arange(41) % 2
    accounts = cohort_of(rng, labels).accounts[:40]
    edges = pd.DataFrame({"node_a": range(39), "node_b": range(1, 40), "tau": 1, "n": 10})
    domains = pd.DataFrame({"node": range(40), "domain": rng.choice(list("abc"), 40), "shares": 1 + labels[:40]})
    data = EncodedGraph(AccountGraph.from_rows(accounts, edges, domains, 5), {})
    cohort = cohort_of(rng, labels, data)
    detectors = []
    original = Detector.fit
    monkeypatch.setattr(Detector, "fit", lambda self, *parts: detectors.append(self) or original(self, *parts))
    write_model(
        graph.fit(cohort, Part(np.arange(41), labels), Choices(set(), set(), model, CHOICES.graph, 0)), tmp_path / "m"
    )
    logits = graph.logits(read_model(tmp_path / "m"), cohort, np.arange(41))
    assert 1 / (1 + np.exp(-logits[:40])) == pytest.approx(detectors[0].scores(data), abs=0.003)
    assert np.isnan(logits[40])


def test_the_fairness_audit_names_a_group_that_scores_high_and_no_other():
    rng = np.random.default_rng(0)
    groups = pd.Series(np.repeat(["reference", "alike", "accused"], 300))
    audit = audit_groups(rng.normal(groups == "accused"), groups, ["reference"], 1.25).set_index("group")
    assert audit["is_unfair"].to_dict() == {"accused": True, "alike": False, "reference": False}
    # A shift of one deviation puts 39% over the reference's top tenth.
    assert audit.loc["accused", "ratio"] == pytest.approx(3.9, abs=0.8)
