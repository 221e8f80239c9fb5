"""A cell: one Parquet file, and a record of the inputs it was built from."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from io_pipeline.lake.files import read_json, replace_durably, write_text
from io_pipeline.lake.home import Home

if TYPE_CHECKING:
    import pandas as pd

Facts = dict[str, Any]
DATA_NAME = "data.parquet"


def write_frame(frame: "pd.DataFrame", target: Path, schema: Any = None) -> Facts:
    """With an Arrow schema, only its columns are written, in its types."""
    with target.open("wb") as file:
        (frame if schema is None else frame[schema.names]).to_parquet(file, index=False, schema=schema)
    return {"rows": len(frame)}


@dataclass(frozen=True)
class Cell:
    home: Home
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / DATA_NAME

    @property
    def _record(self) -> Path:
        return self.folder / "_cell.json"

    @property
    def facts(self) -> Facts:
        """The fingerprint, row count and whatever else the builder noted. Empty if never finished."""
        return read_json(self._record) or {}

    def is_current(self, fingerprint: str) -> bool:
        return self.facts.get("fingerprint") == fingerprint and self.path.exists()

    def refresh(self, fingerprint: str, build: Callable[[Path], Facts]) -> Facts:
        """Unless the cell is current, have `build` write it to a temporary path, then swap it in."""
        if self.is_current(fingerprint):
            return self.facts
        with self.home.lock(self.folder.relative_to(self.home.root).as_posix()):
            if not self.is_current(fingerprint):
                self.rebuild(build, fingerprint)
            return self.facts

    def rebuild(self, build: Callable[[Path], Facts], fingerprint: str = "") -> None:
        """Build the cell whatever its state. The caller holds a lock that covers it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        temporary = self.folder / ".building"
        try:
            facts = build(temporary)
            # A crash between these steps leaves a cell without a record, which counts as stale.
            self.invalidate()
            replace_durably(temporary, self.path)
            write_text(self._record, json.dumps({**facts, "fingerprint": fingerprint}))
        finally:
            temporary.unlink(missing_ok=True)

    def read(self) -> "pd.DataFrame":
        import pandas as pd

        with self.path.open("rb") as file:
            return pd.read_parquet(file)

    def invalidate(self) -> None:
        self._record.unlink(missing_ok=True)

    def delete(self) -> None:
        self.invalidate()
        if self.folder.exists():
            shutil.rmtree(self.folder)
