from dataclasses import replace

import numpy as np
import pytest
import torch
from captum.attr import IntegratedGradients
from scipy import sparse

from io_pipeline.errors import UserError
from io_pipeline.studies.graph.attribution import integrated_gradients, neutral_nodes
from io_pipeline.studies.graph.censoring import DomainCensor
from io_pipeline.studies.graph.networks import Network
from io_pipeline.studies.graph.tasks import Part
from io_pipeline_tests.studies.graph.graphs import MODELS, learnable, make_bench, make_graph, make_task, quick, rings


def auc(graph, labels, model, seed=0, **settings):
    return (
        make_bench(graph)
        .trial(make_task(labels, seed), model, "joint", quick(**settings), False)
        .metrics["test"]["auc"]
    )


def test_only_message_passing_learns_the_shape_of_interarrival_times():
    rng, labels, edges = np.random.default_rng(0), np.repeat([1, 0], 200), rings(400)
    fast, slow = 0.5 ** np.arange(15), np.ones(15)
    co_urls = np.array(
        [rng.multinomial(30, shape / shape.sum()) for shape in (fast if labels[a] else slow for a, _ in edges)]
    )
    graph = make_graph(edges, co_urls, np.full((400, 3), 5))
    found = {model: auc(graph, labels, model, gamma_max=9) for model in ("gcn", "mp_gcn_s", "mp_gcn")}
    assert found["mp_gcn_s"] > 0.95 and found["mp_gcn"] > 0.95
    assert found["gcn"] == pytest.approx(0.5, abs=0.1)


def test_censoring_removes_the_signal_of_an_operations_own_domains():
    rng, labels = np.random.default_rng(0), np.repeat([1, 0], 500)
    counts = rng.poisson(np.where(labels[:, None], [5, 5, 5, 30], [5, 5, 5, 0.1]))
    graph = make_graph([], np.zeros((0, 100)), counts)
    assert auc(graph, labels, "mlp", gamma_max=float("inf")) > 0.99
    assert auc(graph, labels, "mlp") == pytest.approx(0.5, abs=0.1)


def test_gamma_is_a_ratio_of_frequencies_and_the_pool_holds_nothing_censored():
    # Of 100 shares each, the ratios are 0.54, 0.55, 0.5, 0, and one domain is unseen in the controls.
    counts, names = (sparse.csr_array([[27, 11, 5, 0, 57], [50, 20, 10, 20, 0]]), np.array(list("abcde"), object))
    censor = DomainCensor(0.54, 1).fit(counts, names, np.array([1, 0]))
    assert censor.names == ["a", "UNCOMMON"]
    assert censor.transform(counts, names).toarray().tolist() == [[27, 5], [50, 30]]


def test_shuffled_labels_give_chance():
    graph, labels = learnable(600)
    assert auc(graph, labels, "mlp", gamma_max=9) > 0.95
    shuffled = [
        auc(graph, np.random.default_rng(seed).permutation(labels), "gcn", seed, gamma_max=9) for seed in range(4)
    ]
    assert np.mean(shuffled) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("model", MODELS)
def test_changing_test_labels_changes_no_prediction(model):
    graph, labels = learnable(100)
    task, settings = make_task(labels), quick(max_epochs=30, encodings=["network"], device="cpu")
    flipped = replace(task, test=Part(task.test.nodes, 1 - task.test.labels))
    first, second = (make_bench(graph).trial(one, model, "joint", settings) for one in (task, flipped))
    assert first.tables["predictions"]["score"].tolist() == second.tables["predictions"]["score"].tolist()
    assert first.metrics["test"]["auc"] == pytest.approx(1 - second.metrics["test"]["auc"]) != 0.5


def test_inductive_training_sees_nothing_of_the_test_accounts():
    graph, labels = learnable(100)
    task, settings = (
        make_task(labels),
        quick(max_epochs=30, encodings=["node2vec", "random_walk", "network"], device="cpu"),
    )
    counts = graph.domain_counts.toarray()
    counts[task.test.nodes] = 99
    is_kept = ~np.isin(graph.edges, task.test.nodes).any(axis=1)
    altered = make_graph(graph.edges[is_kept], graph.co_urls.toarray()[is_kept], counts)
    first, second = (make_bench(one).fit(task, "gcn", "inductive", settings) for one in (graph, altered))
    assert first.builder.encodings == ["random_walk", "network"]
    torch.testing.assert_close(first.model.network.state_dict(), second.model.network.state_dict(), rtol=0, atol=0)


def test_a_model_on_eigenmaps_refuses_another_graph():
    graph, labels = learnable(100)
    detector = make_bench(graph).fit(make_task(labels), "lr", "joint", quick(encodings=["eigenmaps"]))
    with pytest.raises(UserError, match="only to the graph it was fitted on"):
        detector.scores(make_bench(graph.without(np.array([0]))).encoded(["eigenmaps"]))


def test_models_train_on_a_gpu_when_there_is_one():
    graph, labels = learnable()
    trial = make_bench(graph).trial(make_task(labels), "mp_gcn", "joint", quick(gamma_max=9))
    assert trial.parameters["fit.device"] == ("cuda" if torch.cuda.is_available() else "cpu")
    assert trial.metrics["test"]["auc"] > 0.95


def test_integrated_gradients_agree_with_captum_and_sum_to_the_change_in_score():
    torch.manual_seed(0)
    network, rng = Network("mlp", 20, 1, quick()).eval(), np.random.default_rng(0)
    x, baseline = (torch.tensor(rng.normal(0, 3, shape)).float() for shape in [(9, 20), (1, 20)])
    ours = torch.tensor(integrated_gradients(network, x.numpy(), baseline[0].numpy(), 256))

    def score(inputs):
        return torch.sigmoid(network(inputs))

    torch.testing.assert_close(
        ours, IntegratedGradients(score).attribute(x, baseline, n_steps=256).float(), atol=1e-4, rtol=0
    )
    torch.testing.assert_close(ours.sum(axis=1), score(x) - score(baseline), atol=2e-3, rtol=0)


def test_the_baseline_is_the_neutral_nodes_or_else_the_nearest():
    assert neutral_nodes(np.array([0.39, 0.4, 0.6, 0.61])).tolist() == [1, 2]
    assert neutral_nodes(np.linspace(0, 0.3, 15)).tolist() == list(range(5, 15))
