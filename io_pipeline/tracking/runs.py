"""Logs a study as a parent run, with a child for each trial and the same names throughout."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Metric, Param, RunTag

from io_pipeline.evaluation.results import Findings, Trial
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import this_process
from io_pipeline.tracking.artifacts import write_model, write_scorer, write_table
from io_pipeline.tracking.store import close_abandoned, experiment_id, mark_running, open_client

# MLflow's limit on the length of a parameter.
_MAX_PARAMETER_LENGTH = 6000


def _metric_name(name: str) -> str:
    """Within MLflow's alphabet and length."""
    plain = re.sub(r"[^\w.-]+", "_", name)
    return plain if len(plain) <= 240 else f"{plain[:220]}_{fingerprint(name)}"


@dataclass(frozen=True)
class Provenance:
    """What every run of a study records about where it came from."""

    parameters: dict[str, Any]
    data_fingerprint: str
    dagster_run_id: str
    is_simulated: bool
    # The --set values that change its result.
    overrides: str = ""

    @property
    def tags(self) -> dict[str, str]:
        return {
            "data_fingerprint": self.data_fingerprint,
            "dagster_run_id": self.dagster_run_id,
            "data": "simulated" if self.is_simulated else "real",
            **({"made_with": self.overrides} if self.overrides else {}),
        }


class Recorder:
    """Logs trials as they finish. The parent run starts with the first thing logged, so a refusal logs nothing."""

    def __init__(self, lake: Lake, study: str, target: str, provenance: Provenance) -> None:
        self.lake = lake
        self.provenance = provenance
        self.logs_models = lake.settings.tracking.log_models
        # Each trial's rows for `metrics`.
        self.rows: list[dict[str, Any]] = []
        self._study = study
        self._owner = {"target": target, "process": this_process()}
        self._ending = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *fault: Any) -> None:
        self._ending.__exit__(*fault)

    @cached_property
    def client(self) -> MlflowClient:
        return open_client(self.lake)

    @cached_property
    def experiment(self) -> str:
        return experiment_id(self.lake, self._study)

    @cached_property
    def run_id(self) -> str:
        target = self._owner["target"]
        close_abandoned(self.lake, target)
        marker = mark_running(self.lake.home, self.experiment, target)
        self._ending.callback(marker.unlink, missing_ok=True)
        run_id = self._start(target, {}, {})
        self._ending.enter_context(self._finishing(run_id))
        return run_id

    def record(self, trials: Iterable[Trial]) -> list[Trial]:
        recorded = []
        for trial in trials:
            run_id = self._log_trial(trial)
            self.rows += [{**row, "run_id": run_id} for row in trial.rows()]
            # Fitted models are large, and MLflow has this one now.
            trial.predictor = None
            recorded.append(trial)
        return recorded

    def _start(self, name: str, parameters: Mapping[str, Any], tags: Mapping[str, str]) -> str:
        name += " (simulated)" if self.provenance.is_simulated else ""
        run_id = self.client.create_run(
            self.experiment, tags={**self.provenance.tags, **self._owner, **tags}, run_name=name
        ).info.run_id
        values = {**self.provenance.parameters, **parameters}
        self.client.log_batch(
            run_id, params=[Param(key, str(value)[:_MAX_PARAMETER_LENGTH]) for key, value in values.items()]
        )
        return str(run_id)

    def _log_metrics(self, run_id: str, points: list[tuple[str, float, int]]) -> None:
        now = int(time.time() * 1000)
        names = {name: _metric_name(name) for name, _, _ in points}
        self.client.log_batch(run_id, metrics=[Metric(names[name], value, now, step) for name, value, step in points])

    @contextmanager
    def _artifacts(self, run_id: str, tables: Mapping[str, pd.DataFrame]) -> Iterator[Path]:
        """A folder whose files become the run's artifacts."""
        with TemporaryDirectory() as name:
            listed = [{"path": write_table(Path(name), *entry), "type": "table"} for entry in tables.items()]
            yield Path(name)
            self.client.log_artifacts(run_id, name)
        if listed:
            # The tag that `log_table` sets, by which the UI knows a JSON file for a table.
            self.client.log_batch(run_id, tags=[RunTag("mlflow.loggedArtifacts", json.dumps(listed))])

    def _log_trial(self, trial: Trial) -> str:
        keys = {name: getattr(trial, name) for name in ("task", "variant", "model", "train_on", "test_on", "seed")}
        name = f"{trial.task} {trial.model} {trial.variant} seed {trial.seed}"
        run_id = self._start(name, keys | trial.parameters, {"mlflow.parentRunId": self.run_id})
        with self._finishing(run_id):
            points = [(f"{row['split']}_{row['metric']}", row["value"], 0) for row in trial.rows() if not row["month"]]
            points += [(name, value, step) for name, curve in trial.curves.items() for step, value in curve]
            for period in trial.periods:
                names = (name if name.startswith(("train_", "test_")) else f"test_{name}" for name in period.values)
                points += [
                    (name, value, period.step) for name, value in zip(names, period.values.values(), strict=True)
                ]
            self._log_metrics(run_id, points)
            has_model = trial.predictor is not None and self.logs_models
            if trial.tables or has_model:
                with self._artifacts(run_id, trial.tables) as folder:
                    if has_model:
                        write_model(folder, trial.predictor)
        return run_id

    def log_findings(self, findings: Findings, metrics: pd.DataFrame) -> None:
        keys = ["task", "model", "variant", "split", "metric"]
        # The campaigns join a name only where it would not be unique without them.
        if len({tuple(map(row.get, keys)) for row in findings.rows}) < len(findings.rows):
            keys += ["train_on", "test_on"]
        names = ["_".join(str(row.get(key)) for key in keys) for row in findings.rows]
        self._log_metrics(
            self.run_id, [(name, row["value"], 0) for name, row in zip(names, findings.rows, strict=True)]
        )
        with self._artifacts(self.run_id, {**findings.tables, "metrics": metrics}) as folder:
            for name, figure in findings.figures.items():
                # matplotlib is slow to load, and the scores have no figure.
                from io_pipeline.evaluation.plots import as_png

                (folder / "figures").mkdir(exist_ok=True)
                (folder / "figures" / f"{name}.png").write_bytes(as_png(figure, self.provenance.is_simulated))
        made_with = [f"Made with {self.provenance.overrides}."] if self.provenance.overrides else []
        if notes := made_with + findings.notes:
            self.client.set_tag(self.run_id, "mlflow.note.content", "\n\n".join(notes)[:5000])

    def log_scorer(self, collection: str, files: list[Path], card: dict[str, Any]) -> str:
        """Returns the child run that has it as its model."""
        run_id = self._start(
            f"model of {collection}", {"scored_campaigns": [collection]}, {"mlflow.parentRunId": self.run_id}
        )
        with self._finishing(run_id), self._artifacts(run_id, {}) as folder:
            write_scorer(folder, files, card)
        return run_id

    def log_model_input(self, frame: pd.DataFrame) -> None:
        with self._artifacts(self.run_id, {}) as folder, (folder / "model_input.parquet").open("wb") as file:
            frame.to_parquet(file, index=False)

    @contextmanager
    def _finishing(self, run_id: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.client.set_terminated(run_id, "FAILED" if isinstance(error, Exception) else "KILLED")
            raise
        self.client.set_terminated(run_id)
