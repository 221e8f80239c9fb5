"""Peak memory of `run content` on a month of over 300,000 training rows."""

import duckdb

from benchmarks.timing import command, lake_of
from io_pipeline.simulate.dumps import write_dumps
from io_pipeline.simulate.world import Population, Simulation


def main(folder, seed):
    people = (
        Population("io", "io", 0.33, {"operator": 1}, "amber"),
        Population("people", "control", 0.67, {"political": 1}),
    )
    lake = lake_of(folder / "home", write_dumps(Simulation(seed, 7000, 1, 100, populations=people), folder / "dumps"))
    seconds, gigabytes = command(
        lake.home.root, "run", "content", "--set", "content.tasks=1", "--set", "content.variations="
    )
    files = str(lake.home.lake / "metrics/**/data.parquet")
    [(rows,)] = duckdb.execute(
        "select sum(value)::int from read_parquet(?) where metric like 'train_%_posts'", [files]
    ).fetchall()
    print(f"  {rows:,} training rows: {seconds:.3g} s from the dumps, {gigabytes:.2f} GB")
