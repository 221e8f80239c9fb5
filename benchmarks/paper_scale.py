"""20,000 accounts and about 20M posts over 36 months: to the censored graph, then to the graph study."""

from dataclasses import replace

from benchmarks.commands import show
from benchmarks.timing import command, lake_of
from io_pipeline.lake.cells import Cell
from io_pipeline.simulate.dumps import write_dumps
from io_pipeline.simulate.world import STANDARD, Simulation

_LABELLED = [one for one in STANDARD if one.role != "unlabelled"]
_PEOPLE = tuple(replace(one, share=one.share / sum(other.share for other in _LABELLED)) for one in _LABELLED)


def main(folder, seed, only=()):
    lake = lake_of(
        folder / "home", write_dumps(Simulation(seed, 20_000, 36, 32, populations=_PEOPLE), folder / "dumps")
    )
    once = ["run", "graph", "--set", "graph.seeds=0", "--set", "graph.modes=joint"]
    steps = {
        "coordination": ["run", "coordination"],
        "MLP and GCN": [*once, "--set", "graph.models=mlp,gcn"],
        "the other four": [*once, "--set", "graph.models=lr,rf,mp_gcn_s,mp_gcn"],
    }
    for name in only or steps:
        show(name, command(lake.home.root, *steps[name]))
    for table in ("posts", "url_shares", "co_url_histograms"):
        files = list(lake.cell(table).folder.rglob("data.parquet"))
        rows = sum(Cell(lake.home, file.parent).facts["rows"] for file in files)
        print(f"    {table}: {rows:,} rows, {sum(file.stat().st_size for file in files) / 2**30:.2f} GB on disk")
