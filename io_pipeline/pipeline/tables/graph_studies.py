"""The graph study and its two long searches."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from io_pipeline.encodings.encode import GRAPH_BOUND
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import Check, Key, Read, study
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.graph import (
    ENCODINGS,
    design_of,
    graph_campaigns,
    kept_encoding,
    load_graph,
    study_graph,
)
from io_pipeline.pipeline.tables.labels import audit_classes, with_audit
from io_pipeline.pipeline.tables.together import together
from io_pipeline.settings import Encoding, GraphSettings

if TYPE_CHECKING:
    import numpy as np
    from scipy import sparse

    from io_pipeline.evaluation.results import Findings, Trial
    from io_pipeline.studies.graph.searches import Fit
    from io_pipeline.studies.graph.tasks import Design, Task
    from io_pipeline.studies.graph.trials import Bench
    from io_pipeline.tracking.runs import Recorder

_ALL = slice(None)


def _if_chosen(name: Encoding) -> Read:
    return Read(ENCODINGS[name], when=lambda lake, key: name in lake.settings.graph.encodings)


_SETTINGS = ["coordination.bins", "inclusion", "encodings", "graph"]
_ON_THE_GRAPH: dict[str, Any] = {
    "inputs": [study_graph, *map(_if_chosen, ENCODINGS), *together()],
    "campaigns": graph_campaigns,
}


def _bench(inputs: Inputs) -> "Bench":
    from io_pipeline.studies.graph.trials import Bench

    def encoder(name: Encoding, adjacency: "sparse.csr_array", part: str) -> "np.ndarray":
        if part == "whole":
            return inputs.cell(ENCODINGS[name]).read().to_numpy()
        return kept_encoding(inputs, name, adjacency, inputs.names)

    return Bench(load_graph(inputs, inputs.cell(study_graph)), encoder)


def _design(inputs: Inputs, share: slice = _ALL) -> "Design":
    return replace(design_of(inputs, inputs.cell(study_graph).read()), share=share)


def splits_are_disjoint(lake: Lake, key: Key, facts: Facts) -> list[str]:
    """No account was in two of a subtask's training, validation and test sets."""
    return list(facts.get("overlapping_tasks", []))


@study("graph", settings=_SETTINGS, checks=[Check(splits_are_disjoint)], **_ON_THE_GRAPH)
def graph_study(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """How well six models tell an operation's accounts from controls by the graph, in its later releases and unseen."""
    from io_pipeline.studies.graph.exchange import graph_to_frame
    from io_pipeline.studies.graph.study import all_tasks, describe_data, table_2_findings, table_2_trials

    settings = inputs.settings.graph
    bench = _bench(inputs)
    design = _design(inputs)
    findings = table_2_findings(recorder.record(table_2_trials(bench, design, settings)), design)
    stored = inputs.cell(study_graph)
    controls = inputs.with_role("control")
    data = describe_data(bench.graph, design, stored.read(), stored.read("campaign_histograms"), controls, settings)
    findings.tables |= data.tables
    findings.figures |= data.figures
    findings.facts["overlapping_tasks"] = [task.name for task in all_tasks(design, settings) if task.overlaps]
    if recorder.logs_models:
        used = [name for name in settings.encodings if "joint" in settings.modes or name not in GRAPH_BOUND]
        recorder.log_model_input(graph_to_frame(bench.encoded(used)))
    return with_audit(findings, audit_classes(inputs, inputs.names))


def _resumable_fit(inputs: Inputs) -> "Fit":
    """Each result is kept as it comes, so an interrupted search goes on where it stopped."""
    from io_pipeline.evaluation.results import Trial

    bench = _bench(inputs)

    def fit(task: "Task", model: str, settings: GraphSettings) -> Trial:
        def build(target: Path) -> Facts:
            return {"trial": asdict(bench.trial(task, model, "joint", settings, with_details=False))}

        chosen = settings.model_dump(exclude={"models", "modes", "seeds", "campaigns"})
        step = [
            task.name,
            task.seed,
            model,
            chosen,
            inputs.settings.encodings.model_dump(),
            inputs.version(study_graph),
        ]
        return Trial(**inputs.memo(step, build, inputs.names).facts["trial"])

    return fit


def _sweep_trials(inputs: Inputs, share: slice = _ALL) -> Iterator["Trial"]:
    from io_pipeline.studies.graph.searches import sweep_trials

    return sweep_trials(_resumable_fit(inputs), _design(inputs, share), inputs.settings.graph, inputs.settings.sweeps)


@study("graph", "graph_sweeps", settings=[*_SETTINGS, "sweeps"], share_of_trials=_sweep_trials, **_ON_THE_GRAPH)
def censoring_sweeps(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """How the graph study's results change as more or fewer of the websites that give an operation away are hidden from it."""
    from io_pipeline.studies.graph.searches import sweep_findings

    findings = sweep_findings(recorder.record(_sweep_trials(inputs)))
    return with_audit(findings, audit_classes(inputs, inputs.names))


def _encoding_trials(inputs: Inputs, share: slice = _ALL) -> Iterator["Trial"]:
    from io_pipeline.studies.graph.searches import encoding_trials

    return encoding_trials(_resumable_fit(inputs), _design(inputs, share), inputs.settings.graph)


@study("graph", "graph_encoding_search", settings=_SETTINGS, share_of_trials=_encoding_trials, **_ON_THE_GRAPH)
def encoding_search(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """The graph study again, with the encodings that suit each model chosen on validation accounts."""
    from io_pipeline.studies.graph.searches import encoding_findings

    findings = encoding_findings(recorder.record(_encoding_trials(inputs)), inputs.settings.graph)
    return with_audit(findings, audit_classes(inputs, inputs.names))
