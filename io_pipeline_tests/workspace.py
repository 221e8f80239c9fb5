"""A home and some dump files, for tests."""

import contextlib
import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from io_pipeline.cli import main
from io_pipeline.errors import CannotRun
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.campaigns import edit_registry, make_campaign
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.catalog import STUDIES, TABLES, TARGETS
from io_pipeline.pipeline.removal import withdraw_refused
from io_pipeline.pipeline.requests import build_now
from io_pipeline.pipeline.versions import study_cell
from io_pipeline.settings import parse_overrides

REAL_DATA = Path(__file__).parents[2] / "shared" / "data"
needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason="../shared/data is absent")


def as_csv(rows, **options):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), **options)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


class Workspace:
    def __init__(self, folder, home_name="home"):
        self.folder = folder
        self.home = Home.locate(folder / home_name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = as_csv(content) if path.suffix == ".csv" else as_json_lines(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def lake(self, *assignments):
        return Lake(self.home, parse_overrides(assignments))

    def add(self, name, *paths, role="io", **fields):
        campaign = make_campaign(name, {"role": role, "paths": [str(path) for path in paths], **fields})
        edit_registry(self.home, add=[campaign], remove=[name])

    def register(self, campaigns):
        edit_registry(self.home, add=campaigns)
        return self

    def build(self, *assignments, with_pairs=False):
        """What the assets do, without Dagster's bookkeeping."""
        tables = [*TARGETS["tables"], *TARGETS["coordination"]] if with_pairs else [TABLES["url_shares"]]
        build_now(self.lake(*assignments), *tables)
        return self

    def conduct(self, *targets):
        """Run the studies that can run, without Dagster's bookkeeping."""
        studies = [STUDIES[target] for target in targets]
        for study in studies:
            with contextlib.suppress(CannotRun):
                build_now(self.lake(), study)
        withdraw_refused(self.lake(), studies)
        return self

    def result(self, target):
        return study_cell(self.lake(), STUDIES[target]).facts

    def read(self, name, content, **fields):
        """Make one file the campaign `c`, and build it."""
        self.add("c", self.write(name, content), **fields)
        return self.build()

    def rows(self, query):
        with open_views(self.lake()) as database:
            return database.connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    def frame(self, query):
        with open_views(self.lake()) as database:
            return database.connection.execute(query).df()

    def counts(self, name="c"):
        """The campaign's row accounting, without its zeros."""
        return {key: value for key, value in Manifest(self.lake(), name).totals().items() if value}

    @property
    def environment(self):
        return {**os.environ, "IO_PIPELINE_HOME": str(self.home.root)}

    def cli(self, *arguments, status=0):
        """Run a command in this process. Returns what it printed: on failure, its error."""
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
        with (
            mock.patch.dict(os.environ, self.environment),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            actual = main([str(argument) for argument in arguments])
        assert actual == status, err.getvalue()
        return err.getvalue() if status else out.buffer.getvalue().decode()

    def start(self, *arguments, **options):
        """Start a command as a process of its own."""
        command = [sys.executable, "-m", "io_pipeline", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": self.environment}
        return subprocess.Popen(command, **pipes | options)

    def snapshot(self):
        files = (path for path in self.home.root.rglob("*") if path.is_file() and path.suffix != ".lock")
        return {path: path.read_bytes() for path in files}
