"""A process's own folder in the home, for what DuckDB spills and for the files that queries hold on to."""

import os
import tempfile
import uuid
import weakref
from pathlib import Path
from shutil import rmtree

from io_pipeline.lake.home import Home
from io_pipeline.lake.processes import is_gone, this_process


def make_scratch(home: Home, owner: object) -> Path:
    """It lasts as long as `owner`. A home that is absent or read-only is left as it is."""
    is_writable = home.format_file.exists() and os.access(home.root, os.W_OK)
    folder = (
        home.scratch if is_writable else Path(tempfile.gettempdir())
    ) / f"{uuid.uuid4().hex[:12]}~{this_process()}"
    folder.mkdir(parents=True)
    weakref.finalize(owner, rmtree, folder, ignore_errors=True)
    return folder


def clear_abandoned(home: Home) -> None:
    for folder in home.scratch.glob("*~*"):
        if is_gone(folder.name.partition("~")[2]):
            rmtree(folder, ignore_errors=True)
