"""What every study has in common: its campaigns, whether its last result still holds, and how one is published."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.ingest.tables import cell_fingerprint
from io_pipeline.lake.cells import Cell, Facts, write_frame
from io_pipeline.lake.database import sql_fingerprint
from io_pipeline.lake.files import fingerprint, read_json, source_fingerprint, write_text
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.campaigns import bring_in, is_read

if TYPE_CHECKING:
    from io_pipeline.evaluation.leakage import Leak
    from io_pipeline.evaluation.results import Findings, Trial
    from io_pipeline.tracking.runs import StudyRun


def labelled_campaigns(lake: Lake, named: list[str], setting: str) -> list[str]:
    """Those named, or else all labelled ones, in order of precedence. Simulated ones never join real ones."""
    for name in named:
        if name not in lake.campaigns:
            raise UserError(f"{setting} names {name}, which is no campaign (registered: {', '.join(lake.campaigns)}).")
        if lake.campaigns[name].role == "unlabelled":
            raise UserError(f"{setting} names {name}, which is unlabelled. A study needs labels.")
    chosen = [one for one in lake.campaigns.values() if one.role != "unlabelled" and one.name in (named or [one.name])]
    if not named:
        chosen = [one for one in chosen if not one.simulated] or chosen
    return [one.name for one in chosen]


class Study(ABC):
    # The target's name, and the name of its rows in `metrics`, of its MLflow experiment and of its settings.
    target: ClassVar[str]
    name: ClassVar[str]
    # The sections of settings, and the packages, that decide its result.
    sections: ClassVar[tuple[str, ...]]
    packages: ClassVar[tuple[str, ...]]

    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self.cell = self.cell_in(lake)
        self._skip_file = self.cell.folder / "skipped.json"

    @classmethod
    def cell_in(cls, lake: Lake) -> Cell:
        return lake.cell("metrics", study=cls.name, target=cls.target)

    @cached_property
    def campaigns(self) -> list[str]:
        setting = f"{self.name}.campaigns"
        named = getattr(self.lake.settings, self.name).campaigns
        names = labelled_campaigns(self.lake, named, setting)
        for role in ("io", "control"):
            if not self.with_role(role, names):
                cure = f"Name one in {setting}" if named else f"Add one: io-pipeline add NAME PATH --role {role}"
                raise CannotRun(f"it has no {role} campaign. {cure}")
        return names

    @property
    def reads(self) -> list[str]:
        """Every campaign whose posts it needs."""
        return self.campaigns

    def tables_fingerprint(self, table: str, *sql: str, months: list[str] | None = None) -> str:
        """Of a table's cells and the users files, for the campaigns that it reads, and of the SQL on top."""
        lake = self.lake
        cells = [(name, month) for name in self.reads for month in lake.months(name) if month in (months or [month])]
        return fingerprint(
            [(*cell, cell_fingerprint(lake, table, *cell)) for cell in cells],
            [Manifest(lake, lake.campaigns[name]).profiles() for name in self.reads],
            sql_fingerprint(*sql, "features/memberships", "views/*"),
        )

    def with_role(self, role: str, names: list[str] | None = None) -> list[str]:
        return [name for name in (self.campaigns if names is None else names) if self.lake.campaigns[name].role == role]

    @property
    def is_simulated(self) -> bool:
        return any(self.lake.campaigns[name].simulated for name in self.reads)

    @abstractmethod
    def data_fingerprint(self) -> str:
        """Of the study's input data."""

    @abstractmethod
    def conduct(self, run: "Recorder") -> "Findings":
        """Hand each trial to `run`, and return what they show."""

    def prepare(self) -> None:
        """Build what the study reads. Raises CannotRun, before anything is logged, if that is too little."""
        bring_in(self.lake, self.reads)

    def leaks(self) -> list["Leak"]:
        from io_pipeline.workflows.audit import audit_classes

        return audit_classes(self.lake, self.campaigns)

    def is_whole(self) -> bool:
        """Whether the tables that it stores beside `metrics` are all there."""
        return True

    def parameters(self) -> dict[str, Any]:
        settings = self.lake.settings.model_dump(include=set(self.sections))
        flat = {f"{section}.{key}": value for section, values in settings.items() for key, value in values.items()}
        return flat | {f"{self.name}.campaigns": self.campaigns}

    def setup_fingerprint(self) -> str:
        """Of the campaigns' labels and the study's code."""
        fields = {"role", "operation", "released", "simulated"}
        labels = [self.lake.campaigns[name].model_dump(include=fields) for name in self.campaigns]
        return fingerprint(labels, source_fingerprint("evaluation", "lookups", *self.packages))

    def inputs(self) -> str:
        return fingerprint(self.data_fingerprint(), self.setup_fingerprint(), self.parameters())

    def recall(self) -> Facts | None:
        """The last result, if running again would repeat it. A refusal that would be repeated is raised again."""
        if not all(is_read(self.lake, name) for name in self.reads):
            return None
        inputs, skipped = self.inputs(), read_json(self._skip_file) or {}
        if skipped.get("inputs") == inputs:
            raise CannotRun(skipped["reason"])
        return self.cell.facts if self.cell.is_current(inputs) and self.is_whole() else None

    @contextmanager
    def noting_refusal(self) -> Iterator[None]:
        try:
            yield
        except CannotRun as reason:
            write_text(self._skip_file, json.dumps({"inputs": self.inputs(), "reason": str(reason)}))
            raise

    def refresh(self, dagster_run_id: str = "") -> Facts:
        """`metrics` changes only once the whole run is in MLflow."""
        with self.noting_refusal():
            self.prepare()
            if not self.is_whole():
                self.cell.invalidate()
            return self.cell.refresh(self.inputs(), lambda target: self._publish(target, dagster_run_id))

    def _publish(self, target: Path, dagster_run_id: str) -> Facts:
        from io_pipeline.evaluation.results import metrics_frame
        from io_pipeline.tracking.runs import Provenance, StudyRun
        from io_pipeline.workflows.audit import leaks_table

        provenance = Provenance(self.parameters(), self.data_fingerprint(), dagster_run_id, self.is_simulated)
        run = StudyRun(self.lake, self.name, self.target, provenance)
        with run.finishing(run.run_id):
            recorder = Recorder(run)
            leaks = self.leaks()
            findings = self.conduct(recorder)
            findings.notes[:0] = map(str, leaks)
            findings.tables["leakage_audit"] = leaks_table(leaks)
            rows = recorder.rows + [{**row, "run_id": run.run_id} for row in findings.rows]
            metrics = metrics_frame([{**row, "study": self.name} for row in rows])
            run.log_findings(findings, metrics)
        shown = findings.summary.astype(object).where(findings.summary.notna(), "")
        return {
            **findings.facts,
            **write_frame(metrics, target),
            "leaks": [*map(str, leaks)],
            "run_id": run.run_id,
            "experiment": run.experiment,
            "summary": {"columns": list(shown.columns), "rows": shown.map(str).to_numpy().tolist()},
            "notes": findings.notes,
            "overrides": self.lake.overrides,
            "is_simulated": self.is_simulated,
        }


class Recorder:
    """Logs trials as they finish, and keeps their rows for `metrics`."""

    def __init__(self, run: "StudyRun") -> None:
        self.mlflow = run
        self.rows: list[dict[str, Any]] = []

    def record(self, trials: Iterable["Trial"]) -> list["Trial"]:
        recorded = []
        for trial in trials:
            run_id = self.mlflow.log_trial(trial)
            self.rows += [{**row, "run_id": run_id} for row in trial.rows()]
            # Fitted models are large, and MLflow has this one now.
            trial.predictor = None
            recorded.append(trial)
        return recorded
