"""The signal of the graph study's model, used inductively: fitted on the labelled graph, applied to a collection's own."""

from typing import TYPE_CHECKING, Any

import numpy as np

from io_pipeline.scoring.labelled.cohort import Choices, Cohort, Fit, rows_of
from io_pipeline.scoring.labelled.trees import logits_of, tree_arrays, votes
from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.features import FeatureBuilder, Features
from io_pipeline.studies.graph.tasks import Part

if TYPE_CHECKING:
    from io_pipeline.coordination.account_graph import AccountGraph

# One in so many accounts of each class says when training should stop.
_VALIDATION_STEP = 5


def fit(cohort: Cohort, train: Part, choices: Choices) -> Fit | None:
    from io_pipeline.studies.graph.detector import Detector

    data = cohort.graph()
    nodes = rows_of(data.graph.accounts, cohort.accounts)[train.nodes]
    known = Part(nodes[nodes >= 0], train.labels[nodes >= 0])
    if np.bincount(known.labels, minlength=2).min() < _VALIDATION_STEP:
        return None
    random = np.random.default_rng(choices.seed)
    is_validation = np.zeros(len(known.nodes), bool)
    for label in (0, 1):
        is_validation[random.permutation(np.flatnonzero(known.labels == label))[::_VALIDATION_STEP]] = True
    fitting, validation = (Part(known.nodes[rows], known.labels[rows]) for rows in (~is_validation, is_validation))
    detector = Detector(choices.graph_model, choices.graph, choices.seed).fit(data, fitting, validation)
    return {
        "uses": [],
        "model": choices.graph_model,
        "settings": choices.graph.model_dump(mode="json"),
        "kept_domains": detector.builder.censor.kept,
        "pooled_domains": detector.builder.censor.pooled,
        "scales": detector.builder.scales,
        "weights": _weights_of(choices.graph_model, detector.model),
    }


def _weights_of(name: str, model: Any) -> dict[str, np.ndarray]:
    if name == "lr":
        return {"coefficients": model.estimator.coef_[0], "intercept": model.estimator.intercept_}
    if name == "rf":
        return tree_arrays(model.estimator)
    return {key: tensor.numpy() for key, tensor in model.network.state_dict().items()}


def _all_logits(fit: Fit, settings: GraphSettings, features: Features, graph: "AccountGraph") -> np.ndarray:
    weights = fit["weights"]
    if fit["model"] == "lr":
        return features.to_sparse() @ weights["coefficients"] + weights["intercept"]
    if fit["model"] == "rf":
        return logits_of(votes(weights, features.to_dense()))
    from io_pipeline.studies.graph.neural import NeuralModel

    model = NeuralModel(fit["model"], settings, seed=0).restore(weights, features.width, graph.co_urls.shape[1])
    return logits_of(model.scores(features, graph, np.arange(len(graph))))


def logits(fit: Fit, cohort: Cohort, rows: np.ndarray) -> np.ndarray:
    data = cohort.graph()
    settings = GraphSettings.model_validate(fit["settings"])
    builder = FeatureBuilder(settings.gamma_max, settings.k_top, settings.encodings)
    builder.censor.kept = fit["kept_domains"]
    builder.censor.pooled = fit["pooled_domains"]
    builder.scales = fit["scales"]
    nodes = rows_of(data.graph.accounts, cohort.accounts)[rows]
    return np.where(nodes >= 0, _all_logits(fit, settings, builder.transform(data), data.graph)[nodes], np.nan)


def reasons(fit: Fit, cohort: Cohort, rows: np.ndarray) -> list[str]:
    return ["It resembles the known operations in the sites that it links to, and in whom it shares links with."] * len(
        rows
    )
