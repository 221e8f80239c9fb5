"""Fits one model for one subtask, on the joint graph or inductively, and measures it."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.metrics import log_loss

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.encodings.encode import GRAPH_BOUND
from io_pipeline.evaluation.metrics import binary_metrics
from io_pipeline.evaluation.results import Trial
from io_pipeline.settings import Encoding, GraphSettings
from io_pipeline.studies.graph.attribution import attribute
from io_pipeline.studies.graph.detector import Detector
from io_pipeline.studies.graph.features import EncodedGraph
from io_pipeline.studies.graph.tasks import Part, Task

# From an encoding's name, an adjacency matrix and a name for that part of the graph.
Encoder = Callable[[Encoding, sparse.csr_array, str], np.ndarray]


class Bench:
    """A graph, and the means to get its encodings."""

    def __init__(self, graph: AccountGraph, encoder: Encoder) -> None:
        self.graph, self._encoder = graph, encoder

    def encoded(
        self, encodings: Sequence[Encoding], graph: AccountGraph | None = None, part: str = "whole"
    ) -> EncodedGraph:
        graph = self.graph if graph is None else graph
        return EncodedGraph(graph, {name: self._encoder(name, graph.adjacency, part) for name in encodings})

    def fit(self, task: Task, model: str, mode: str, settings: GraphSettings) -> Detector:
        if mode == "joint":
            return Detector(model, settings, task.seed).fit(
                self.encoded(settings.encodings), task.train, task.validation
            )
        # Training sees neither the test accounts nor anything computed with them in the graph.
        portable = [name for name in settings.encodings if name not in GRAPH_BOUND]
        data = self.encoded(portable, self.graph.without(task.test.nodes), f"without-{task.name[1:]}-{task.seed}")
        removed = np.sort(task.test.nodes)
        train, validation = (
            Part(part.nodes - np.searchsorted(removed, part.nodes), part.labels)
            for part in (task.train, task.validation)
        )
        return Detector(model, settings.model_copy(update={"encodings": portable}), task.seed).fit(
            data, train, validation
        )

    def trial(self, task: Task, model: str, mode: str, settings: GraphSettings, with_details: bool = True) -> Trial:
        """With details, the trial carries its model, its scores and, for the MLP, integrated gradients."""
        detector = self.fit(task, model, mode, settings)
        data = self.encoded(detector.builder.encodings)
        scores = detector.scores(data)
        held_out = {"validation": task.validation, "test": task.test}
        trial = Trial(
            task.name,
            mode + (", in-sample" if task.is_in_sample else ""),
            model,
            task.train_on,
            task.test_on,
            task.seed,
            {name: binary_metrics(part.labels, scores[part.nodes]) for name, part in held_out.items()},
            {
                "gamma_max": settings.gamma_max,
                "k_top": settings.k_top,
                "encodings": "+".join(detector.builder.encodings) or "none",
                "kept_domains": len(detector.builder.censor.kept),
                **{f"fit.{name}": value for name, value in detector.model.parameters.items()},
            },
        )
        trial.metrics["validation"]["log_loss"] = log_loss(task.validation.labels, scores[task.validation.nodes])
        for name, part in {"train": task.train, **held_out}.items():
            trial.parameters[f"{name}_io_accounts"] = int(part.labels.sum())
            trial.parameters[f"{name}_control_accounts"] = int((part.labels == 0).sum())
        if with_details:
            trial.curves, trial.predictor = detector.model.curves, detector
            nodes = np.concatenate([part.nodes for part in held_out.values()])
            trial.tables["predictions"] = self.graph.accounts.iloc[nodes].assign(
                split=np.repeat(list(held_out), [len(part.nodes) for part in held_out.values()]),
                label=np.concatenate([part.labels for part in held_out.values()]),
                score=scores[nodes],
            )
            if model == "mlp":
                attribution = attribute(detector, data, task, settings.ig_steps)
                trial.tables["ig_by_feature"] = attribution.features
                trial.metrics["ig"] = attribution.checks
        return trial
