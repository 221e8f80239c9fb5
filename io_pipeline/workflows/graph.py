"""The graph study and its two long searches."""

import json
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from io_pipeline.coordination.graph_store import StoredGraph
from io_pipeline.lake.files import fingerprint, read_json, source_fingerprint, write_text
from io_pipeline.settings import Encoding, GraphSettings
from io_pipeline.workflows.study import Recorder, Study

if TYPE_CHECKING:
    import numpy as np
    from scipy import sparse

    from io_pipeline.coordination.account_graph import AccountGraph
    from io_pipeline.evaluation.results import Findings, Trial
    from io_pipeline.studies.graph.tasks import Design, Task
    from io_pipeline.studies.graph.trials import Bench


class GraphStudy(Study):
    target = name = "graph"
    sections: ClassVar[tuple[str, ...]] = ("coordination", "inclusion", "encodings", "graph")
    packages = ("studies/graph", "encodings")

    @cached_property
    def stored(self) -> StoredGraph:
        return StoredGraph(self.lake, self.campaigns, self.lake.settings.inclusion)

    def data_fingerprint(self) -> str:
        return self.stored.inputs()

    def prepare(self) -> None:
        from io_pipeline.coordination.inclusion import describe_removals
        from io_pipeline.studies.graph.tasks import plan_design

        super().prepare()
        self.stored.refresh()
        self.graph: AccountGraph = self.stored.load()
        candidates, settings = self.stored.candidates(), self.lake.settings

        def explain(names: list[str]) -> str:
            accounts = candidates[candidates["campaign"].isin(names)]
            included, removals = ((accounts["removed_by"] == "").sum(), describe_removals(accounts, settings.inclusion))
            counts = f"Of {len(accounts):,} accounts in {' and '.join(names)}, {included:,} are included"
            return f"{counts}: {removals}" if removals else counts

        campaigns = [self.lake.campaigns[name] for name in self.campaigns]
        self.design: Design = plan_design(self.graph.accounts, campaigns, settings.graph.min_accounts, explain)

    def encode(self, name: Encoding, adjacency: "sparse.csr_array", part: str = "whole") -> "np.ndarray":
        from io_pipeline.encodings.store import stored_encoding

        return stored_encoding(self.stored.cell, name, adjacency, self.lake.settings.encodings, part)

    @cached_property
    def bench(self) -> "Bench":
        from io_pipeline.studies.graph.trials import Bench

        return Bench(self.graph, self.encode)

    def conduct(self, run: Recorder) -> "Findings":
        from io_pipeline.encodings.store import GRAPH_BOUND
        from io_pipeline.studies.graph.exchange import graph_to_frame
        from io_pipeline.studies.graph.study import all_tasks, describe_data, table_2_findings, table_2_trials

        settings, stored = self.lake.settings.graph, self.stored
        findings = table_2_findings(run.record(table_2_trials(self.bench, self.design, settings)), self.design)
        data = describe_data(
            self.graph,
            self.design,
            stored.candidates(),
            stored.campaign_histograms(),
            self.with_role("control"),
            settings,
        )
        findings.tables |= data.tables
        findings.figures |= data.figures
        findings.facts["overlapping_tasks"] = [task.name for task in all_tasks(self.design, settings) if task.overlaps]
        if self.lake.settings.tracking.log_models:
            used = [name for name in settings.encodings if "joint" in settings.modes or name not in GRAPH_BOUND]
            run.mlflow.log_model_input(graph_to_frame(self.bench.encoded(used)))
        return findings


class GraphSearch(GraphStudy):
    def resumable_fit(self, task: "Task", model: str, settings: GraphSettings) -> "Trial":
        """Each result is saved beside the graph as it comes, so an interrupted search goes on where it stopped."""
        from io_pipeline.evaluation.results import Trial

        key = fingerprint(
            self.data_fingerprint(),
            self.lake.settings.encodings.model_dump(),
            settings.model_dump(exclude={"models", "modes", "seeds", "campaigns"}),
            [task.name, task.seed, model, *(part.nodes.tolist() for part in (task.train, task.validation, task.test))],
            source_fingerprint("evaluation", *self.packages),
        )
        path = self.stored.cell.folder / "trials" / f"{key}.json"
        if not path.exists():
            write_text(path, json.dumps(asdict(self.bench.trial(task, model, "joint", settings, with_details=False))))
        return Trial(**read_json(path))

    @abstractmethod
    def trials(self, design: "Design") -> Iterator["Trial"]: ...

    def fit_share(self, share: int, shares: int) -> None:
        """Save the fits of every nth subtask."""
        self.prepare()
        list(self.trials(replace(self.design, share=slice(share, None, shares))))


class GraphSweeps(GraphSearch):
    target = "graph_sweeps"
    sections = (*GraphStudy.sections, "sweeps")

    def trials(self, design: "Design") -> Iterator["Trial"]:
        from io_pipeline.studies.graph.searches import sweep_trials

        return sweep_trials(self.resumable_fit, design, self.lake.settings.graph, self.lake.settings.sweeps)

    def conduct(self, run: Recorder) -> "Findings":
        from io_pipeline.studies.graph.searches import sweep_findings

        return sweep_findings(run.record(self.trials(self.design)))


class GraphEncodingSearch(GraphSearch):
    target = "graph_encoding_search"

    def trials(self, design: "Design") -> Iterator["Trial"]:
        from io_pipeline.studies.graph.searches import encoding_trials

        return encoding_trials(self.resumable_fit, design, self.lake.settings.graph)

    def conduct(self, run: Recorder) -> "Findings":
        from io_pipeline.studies.graph.searches import encoding_findings

        return encoding_findings(run.record(self.trials(self.design)), self.lake.settings.graph)
