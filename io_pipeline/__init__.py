"""Find influence operations in Twitter and Reddit dumps."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from io_pipeline.api import OpenHome

# Nothing leaves the machine unless asked. Both libraries read these when they are imported.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("DAGSTER_DISABLE_TELEMETRY", "true")


def open_home(folder: "str | os.PathLike[str] | None" = None) -> "OpenHome":
    """Open a home: the given folder, else $IO_PIPELINE_HOME, else ./io-pipeline-home."""
    from io_pipeline.api import OpenHome

    return OpenHome(None if folder is None else os.fspath(folder))
