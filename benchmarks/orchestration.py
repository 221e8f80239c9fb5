"""Dagster's share of a medium run: `run coordination` against the same steps as plain calls."""

import sys
from dataclasses import replace

from benchmarks.timing import command, lake_of
from io_pipeline.__main__ import as_process
from io_pipeline.coordination.edges import refresh_edges
from io_pipeline.coordination.histograms import refresh_histograms
from io_pipeline.ingest.tables import CELL_TABLES, refresh_months
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.campaigns import bring_in


def plain_calls():
    lake = Lake(Home.locate())
    bring_in(lake, list(lake.campaigns))
    for name in lake.campaigns:
        for table in CELL_TABLES:
            refresh_months(lake, table, name, lake.months(name))
    refresh_histograms(lake)
    refresh_edges(lake)


def main(folder, seed):
    # Imported here, so that the plain calls do not pay for them.
    from benchmarks.commands import SHAPES
    from io_pipeline.simulate.dumps import write_dumps

    campaigns = write_dumps(replace(SHAPES["medium"][0], seed=seed), folder / "dumps")
    whole, plain = [], []
    for repeat in range(3):
        homes = [lake_of(folder / f"{side}{repeat}", campaigns).home.root for side in ("whole", "plain")]
        whole.append(command(homes[0], "run", "coordination")[0])
        plain.append(command(homes[1], program=(sys.executable, "-m", __name__))[0])
    print(f"  {min(whole):.3g} s, and {min(plain):.3g} s as plain calls: a share of {1 - min(plain) / min(whole):.1%}")


if __name__ == "__main__":
    as_process(plain_calls)
