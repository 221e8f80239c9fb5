"""MLflow: the home's embedded store, or a tracking server."""

import logging
import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from io_pipeline.lake.files import read_json, write_text
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import is_gone, this_process

if TYPE_CHECKING:
    from mlflow import MlflowClient


def embedded_uri(home: Home) -> str:
    return f"sqlite:///{quote((home.mlflow / 'mlflow.db').as_posix(), safe='/:')}"


def running_ui(home: Home) -> dict[str, str]:
    """What `io-pipeline ui` has noted of itself, while it is up."""
    noted = read_json(home.ui_file)
    return noted if noted and not is_gone(noted["process"]) else {}


def run_url(lake: Lake, experiment: str, run_id: str) -> str:
    settings = lake.settings.tracking
    address = settings.server or running_ui(lake.home).get("mlflow") or settings.ui_url
    return f"{address.rstrip('/')}/#/experiments/{experiment}/runs/{run_id}"


def model_folder(lake: Lake, study: str, run_id: str) -> Path | None:
    """Unless it is on a server."""
    folder = lake.home.mlflow / "artifacts" / study / run_id / "artifacts" / "model"
    return folder if folder.is_dir() else None


def open_client(lake: Lake) -> "MlflowClient":
    server = lake.settings.tracking.server
    return _quiet_client(server) if server else embedded_client(lake.home)


@cache
def _quiet_client(address: str) -> "MlflowClient":
    from mlflow import MlflowClient

    logging.getLogger("mlflow").setLevel(logging.ERROR)
    return MlflowClient(address)


@cache
def embedded_client(home: Home) -> "MlflowClient":
    home.mlflow.mkdir(parents=True, exist_ok=True)
    # Two processes that create the database at once corrupt it.
    with home.lock("mlflow"):
        client = _quiet_client(embedded_uri(home))
        _follow_move(home)
        return client


def _follow_move(home: Home) -> None:
    """MLflow stores absolute paths. In a moved home they lead nowhere, and in a copy to the original's files.

    It has no call that changes them, so this writes to its tables, and pyproject.toml bounds its version.
    """
    here = (home.mlflow / "artifacts").as_uri()
    with closing(sqlite3.connect(home.mlflow / "mlflow.db", timeout=60)) as database, database:
        for experiment, name, location in database.execute(
            "select experiment_id, name, artifact_location from experiments"
        ).fetchall():
            if location.endswith(f"/mlflow/artifacts/{name}") and location != (moved := f"{here}/{name}"):
                database.execute(
                    "update experiments set artifact_location = ? where experiment_id = ?", [moved, experiment]
                )
                database.execute(
                    "update runs set artifact_uri = replace(artifact_uri, ?, ?) where experiment_id = ?",
                    [location, moved, experiment],
                )


def experiment_id(lake: Lake, study: str) -> str:
    client, home = open_client(lake), lake.home
    with home.lock("mlflow"):
        experiment = client.get_experiment_by_name(study)
        if experiment is None:
            location = None if lake.settings.tracking.server else (home.mlflow / "artifacts" / study).as_uri()
            # Saying what kind it is makes the UI open on runs, not on language-model traces.
            return client.create_experiment(study, location, {"mlflow.experimentKind": "custom_model_development"})
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
        return str(experiment.experiment_id)


def mark_running(home: Home, experiment: str, target: str) -> Path:
    """A file that says which process is logging a target. It outlives that process only if it is killed."""
    marker = home.mlflow / "running" / f"{experiment}~{target}~{this_process()}"
    write_text(marker, "")
    return marker


def close_abandoned(lake: Lake, own_target: str = "") -> None:
    """End the runs of killed processes. Whoever holds a target's lock knows that its other processes are gone."""
    for marker in (lake.home.mlflow / "running").glob("[!.]*~*~*"):
        experiment, target, process = marker.name.split("~", 2)
        if target == own_target or is_gone(process):
            client = open_client(lake)
            for run in client.search_runs([experiment], "attributes.status = 'RUNNING'"):
                if (run.data.tags.get("process"), run.data.tags.get("target")) == (process, target):
                    client.set_terminated(run.info.run_id, "KILLED")
            with suppress(FileNotFoundError):
                marker.unlink()
