"""From a dump to stored posts, against a Python loop that gives the same rows and DuckDB merely loading the file."""

import duckdb

from benchmarks.dump_formats import digest, dump_rows, store, write_formats
from benchmarks.timing import compare, lake_of, timed
from benchmarks.tool_formats import TOOL_WRITERS, tool_rows
from io_pipeline.ingest.manifest import Manifest
from io_pipeline_tests.inputs import cells_of


def measure(folder, path, rows):
    lake = lake_of(folder / f"home-{path.stem}", {"c": {"paths": str(path)}})
    ours, cells = timed(lambda: cells_of(lake, "posts"))
    loop, _ = timed(lambda: store(rows(path), folder / f"loop-{path.stem}"))
    others = {"Python_loop": loop}
    if path.suffix in (".csv", ".jsonl", ".parquet"):
        others["DuckDB_scan"], _ = timed(lambda: duckdb.connect().execute(f"create table scanned as from '{path}'"), 2)
    assert digest(cell.path for cell in cells) == digest((folder / f"loop-{path.stem}").iterdir())
    compare(f"{path.name}, {Manifest(lake, 'c').totals()['kept']:,} posts", ours, **others)


def dumps(folder, seed):
    for path in write_formats(folder, 600_000, seed):
        measure(folder, path, dump_rows)


def tools(folder, seed):
    for path in write_formats(folder, 600_000, seed, TOOL_WRITERS, writers=TOOL_WRITERS):
        measure(folder, path, tool_rows)


def main(folder, seed, only=()):
    for part in (dumps, tools):
        if part.__name__ in (only or [part.__name__]):
            (folder / part.__name__).mkdir()
            part(folder / part.__name__, seed)
