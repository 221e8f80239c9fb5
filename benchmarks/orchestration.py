"""Orchestration's share of a medium run: all the time, from start to exit, that is not an asset's own work."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path


def run_with_clock():
    """The command line, with a clock on the calls in which tables are built."""
    from io_pipeline.__main__ import as_process
    from io_pipeline.pipeline.builder import Builder

    build, spans = Builder.build, []

    def clocked(builder, table, keys):
        started = time.perf_counter()
        try:
            build(builder, table, keys)
        finally:
            spans.append(time.perf_counter() - started)

    Builder.build = clocked
    status = as_process()
    Path(os.environ["IO_PIPELINE_HOME"], "worked").write_text(str(sum(spans)))
    return status


def main(folder, seed):
    # Imported here, so that the measured process does not pay for them.
    from benchmarks.commands import LIGHT_GRAPH, SHAPES
    from benchmarks.timing import command, lake_of
    from io_pipeline.simulate.dumps import write_dumps

    campaigns = write_dumps(replace(SHAPES["medium"][0], seed=seed), folder / "dumps")
    runs = {"run coordination": ["coordination"], "run": [*LIGHT_GRAPH, "--set", "content.variations="]}
    for label, arguments in runs.items():
        home = lake_of(folder / label, campaigns).home.root
        seconds, _ = command(home, "run", *arguments, program=(sys.executable, "-m", __name__))
        rest = seconds - float((home / "worked").read_text())
        print(f"  {label}: {rest:.3g} s of {seconds:.3g} s ({rest / seconds:.1%})", flush=True)


if __name__ == "__main__":
    sys.exit(run_with_clock())
