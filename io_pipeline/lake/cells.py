"""A cell: a folder with a Parquet file, perhaps some parts beside it, and a record of how they were made."""

import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isal.isal_zlib import crc32

from io_pipeline.lake.files import read_json, replace_durably, write_text
from io_pipeline.lake.home import Home

if TYPE_CHECKING:
    import pandas as pd
    from filelock import BaseFileLock

Facts = dict[str, Any]
DATA_NAME = "data.parquet"
RECORD_NAME = "_cell.json"
_PARQUET_END = b"PAR1"
_BLOCK_BYTES = 2**22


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
    def facts(self) -> Facts:
        """The fingerprint, row count and whatever else the builder noted. Empty if never finished."""
        return read_json(self.folder / RECORD_NAME) or {}

    @property
    def exists(self) -> bool:
        return self.path.exists() or (self.folder / RECORD_NAME).exists()

    @property
    def is_damaged(self) -> bool:
        """Whether its files are other than the ones that were written."""
        facts = self.facts
        # A run may be replacing the cell at this moment, and then its record changes too.
        return bool(facts) and not self._holds(facts) and facts == self.facts

    def _holds(self, facts: Facts) -> bool:
        try:
            if "files" not in facts:
                return _ends_like_parquet(self.path)
            return all(_is_intact(self.folder / name, *stamp) for name, stamp in facts["files"].items())
        except OSError:
            return False

    def is_current(self, fingerprint: str) -> bool:
        facts = self.facts
        return facts.get("fingerprint") == fingerprint and self._holds(facts)

    def lock(self) -> "BaseFileLock":
        return self.home.lock(self.folder.relative_to(self.home.root).as_posix())

    def refresh(self, fingerprint: str, build: Callable[[Path], Facts]) -> Facts:
        """Unless the cell is current, have `build` write it to a temporary path, then swap it in."""
        if not self.is_current(fingerprint):
            with self.lock():
                if not self.is_current(fingerprint):
                    self._rebuild(fingerprint, build)
        return self.facts

    def _rebuild(self, fingerprint: str, build: Callable[[Path], Facts]) -> None:
        temporary = self.folder / ".new"
        shutil.rmtree(temporary, ignore_errors=True)
        temporary.mkdir(parents=True)
        try:
            facts = build(temporary / DATA_NAME)
            files = {file.name: _stamp(file) for file in sorted(temporary.iterdir())}
            # A crash among these steps leaves a cell without a record, which counts as stale.
            (self.folder / RECORD_NAME).unlink(missing_ok=True)
            for name in files:
                replace_durably(temporary / name, self.folder / name)
            for file in self._data_files():
                if file.name not in files:
                    file.unlink()
            write_text(self.folder / RECORD_NAME, json.dumps({**facts, "fingerprint": fingerprint, "files": files}))
        finally:
            shutil.rmtree(temporary, ignore_errors=True)

    def _data_files(self) -> list[Path]:
        return [*self.folder.glob("*.parquet"), *self.folder.glob("*.npz")]

    def read(self, part: str = "data") -> "pd.DataFrame":
        import pandas as pd

        with self.path.with_stem(part).open("rb") as file:
            return pd.read_parquet(file)

    def clear(self) -> int:
        """Delete its record and its rows, and say in how many files those were. Cells in folders below it stay."""
        (self.folder / RECORD_NAME).unlink(missing_ok=True)
        files = self._data_files()
        for file in files:
            file.unlink(missing_ok=True)
        return len(files)

    def delete(self) -> None:
        (self.folder / RECORD_NAME).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = crc32(block, checksum)
    return checksum


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, _checksum(path)]


def _is_intact(path: Path, size: int, modified: int, checksum: int) -> bool:
    status = path.stat()
    if (status.st_size, status.st_mtime_ns) == (size, modified):
        return True
    if status.st_size != size or _checksum(path) != checksum:
        return False
    # It was only copied. With its old time back, it need not be read through again.
    with suppress(OSError):
        os.utime(path, ns=(status.st_atime_ns, modified))
    return True


def _ends_like_parquet(path: Path) -> bool:
    """All that can be asked of a file whose record has no checksum."""
    with path.open("rb") as file:
        file.seek(-len(_PARQUET_END), os.SEEK_END)
        return file.read() == _PARQUET_END
