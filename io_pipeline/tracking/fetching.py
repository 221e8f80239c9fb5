"""Fetches a model by its MLflow URI. It is only copied: nothing in it is loaded or run."""

from pathlib import Path
from tempfile import TemporaryDirectory

from io_pipeline.errors import UserError
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.tracking.store import open_client

FETCHED_MODELS = "models"


def fetched_model(lake: Lake, uri: str) -> Path:
    """Its folder in the home."""
    folder = lake.home.root / FETCHED_MODELS / fingerprint(uri, lake.settings.tracking.server)
    if not folder.exists():
        with lake.home.lock(FETCHED_MODELS):
            if not folder.exists():
                _download(lake, uri, folder)
    return folder


def _download(lake: Lake, uri: str, folder: Path) -> None:
    from mlflow.artifacts import download_artifacts
    from mlflow.exceptions import MlflowException

    address = open_client(lake).tracking_uri
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as temporary:
        (copy := Path(temporary) / "copy").mkdir()
        try:
            fetched = download_artifacts(uri, dst_path=str(copy), tracking_uri=address, registry_uri=address)
        except MlflowException as error:
            raise UserError(
                f"Cannot fetch {uri}: {error.message} For a model of another home, name its folder."
            ) from None
        Path(fetched).rename(folder)
