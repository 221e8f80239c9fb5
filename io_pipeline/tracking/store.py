"""The home's embedded MLflow."""

import logging
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake

if TYPE_CHECKING:
    from mlflow import MlflowClient


def tracking_uri(home: Home) -> str:
    return f"sqlite:///{quote((home.mlflow / 'mlflow.db').as_posix(), safe='/:')}"


def run_url(lake: Lake, experiment: str, run_id: str) -> str:
    return f"{lake.settings.tracking.ui_url.rstrip('/')}/#/experiments/{experiment}/runs/{run_id}"


@cache
def open_client(home: Home) -> "MlflowClient":
    from mlflow import MlflowClient

    logging.getLogger("mlflow").setLevel(logging.ERROR)
    home.mlflow.mkdir(parents=True, exist_ok=True)
    # Two processes that create the database at once corrupt it.
    with home.lock("mlflow"):
        return MlflowClient(tracking_uri(home))


def experiment_id(home: Home, study: str) -> str:
    client = open_client(home)
    with home.lock("mlflow"):
        experiment = client.get_experiment_by_name(study)
        if experiment is None:
            # Saying what kind it is makes the UI open on runs, not on language-model traces.
            tags = {"mlflow.experimentKind": "custom_model_development"}
            return client.create_experiment(study, (home.mlflow / "artifacts" / study).as_uri(), tags)
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
        return str(experiment.experiment_id)
