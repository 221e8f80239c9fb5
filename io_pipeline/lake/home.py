"""Where each thing lives in the home folder."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.errors import UserError
from io_pipeline.lake.files import fingerprint, read_json, write_text
from io_pipeline.settings import settings_template

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT_VERSION = 1
HOME_VARIABLE = "IO_PIPELINE_HOME"
_DAGSTER_YAML = """\
telemetry:
  enabled: false
nux:
  enabled: false
# Each run uses every core.
concurrency:
  runs:
    max_concurrent_runs: 2
# Capturing output would cost two processes for each run, and the assets print only progress bars.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
"""


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls, folder: str | Path | None = None) -> "Home":
        """The given folder, else $IO_PIPELINE_HOME, else ./io-pipeline-home. Nothing is created."""
        home = cls(Path(folder or os.environ.get(HOME_VARIABLE) or "io-pipeline-home").expanduser().resolve())
        if home.root.is_file():
            raise UserError(f"The home {home.root} is a file. Point {HOME_VARIABLE} at a folder.")
        # Dagster puts the path into a database URL as it is, where these would name another file.
        if re.search(r"\?|%[0-9A-Fa-f]{2}", str(home.root)):
            raise UserError(
                f"The path of the home, {home.root}, cannot hold ? or a code such as %20. Set {HOME_VARIABLE}."
            )
        version = (read_json(home.format_file) or {}).get("format", FORMAT_VERSION)
        if version > FORMAT_VERSION:
            raise UserError(
                f"The home {home.root} has format version {version}, and this io-pipeline reads up to "
                f"{FORMAT_VERSION}. Upgrade io-pipeline."
            )
        return home

    @property
    def format_file(self) -> Path:
        return self.root / "format.json"

    @property
    def campaigns_file(self) -> Path:
        return self.root / "campaigns.yaml"

    @property
    def settings_file(self) -> Path:
        return self.root / "settings.yaml"

    @property
    def verdicts_file(self) -> Path:
        return self.root / "verdicts.csv"

    @property
    def lake(self) -> Path:
        return self.root / "lake"

    @property
    def scratch(self) -> Path:
        return self.root / "scratch"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def mlflow(self) -> Path:
        return self.root / "mlflow"

    @property
    def ui_file(self) -> Path:
        return self.root / "ui.json"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    def create(self) -> None:
        """Add whatever a home needs and does not have yet. Everything that writes to a home starts here."""
        if self.root.exists() and not os.access(self.root, os.W_OK):
            raise UserError(f"The home {self.root} is read-only. Make it writable, or work on a copy.")
        defaults = {
            self.format_file: json.dumps({"format": FORMAT_VERSION}) + "\n",
            self.settings_file: settings_template(),
            self.dagster / "dagster.yaml": _DAGSTER_YAML,
        }
        for path, text in defaults.items():
            if not path.exists():
                write_text(path, text)

    def lock(self, *names: str) -> "BaseFileLock":
        """A lock between processes, which the system releases if its holder dies."""
        from filelock import FileLock

        folder = self.root / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / f"{fingerprint(*names)}.lock")
