"""From a dump to stored posts, against a Python loop that gives the same rows and DuckDB merely loading the file."""

import duckdb

from benchmarks.dump_formats import digest, read_by_loop, write_formats
from benchmarks.timing import compare, lake_of, timed
from io_pipeline.ingest.manifest import Manifest
from io_pipeline_tests.inputs import cells_of


def measure(folder, path):
    lake = lake_of(folder / f"home-{path.stem}", {"c": {"paths": str(path)}})
    ours, cells = timed(lambda: cells_of(lake, "posts"))
    loop, _ = timed(lambda: read_by_loop(path, folder / path.stem))
    scan, _ = timed(lambda: duckdb.connect().execute(f"create table scanned as from '{path}'"), 2)
    assert digest(cell.path for cell in cells) == digest((folder / path.stem).iterdir())
    compare(f"{path.name}, {Manifest(lake, 'c').totals()['kept']:,} posts", ours, Python_loop=loop, DuckDB_scan=scan)


def main(folder, seed):
    for path in write_formats(folder, 600_000, seed):
        measure(folder, path)
