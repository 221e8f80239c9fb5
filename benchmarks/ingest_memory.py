"""Peak memory of `run tables`, then of the account features, on one takedown CSV of 1M and of 10M posts, each over 12 months."""

import sys

from benchmarks.dump_formats import write_formats
from benchmarks.timing import command

_ACCOUNT_FEATURES = """from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.tables.account_features import read_account_rows
from io_pipeline_tests.inputs import inputs_with
read_account_rows(inputs_with(Lake(Home.locate()), "account_habits", "account_clients"), ["c"])"""


def main(folder, seed):
    for posts in (1_000_000, 10_000_000):
        (place := folder / str(posts)).mkdir()
        [path] = write_formats(place, posts, seed, ["takedown.csv"], months=12)
        command(place / "home", "add", "c", path, "--role", "io")
        seconds, gigabytes = command(place / "home", "run", "tables")
        print(f"  about {posts:,} posts: tables {seconds:.3g} s, {gigabytes:.2f} GB", end="; ")
        seconds, gigabytes = command(place / "home", program=(sys.executable, "-c", _ACCOUNT_FEATURES))
        print(f"account features {seconds:.3g} s, {gigabytes:.2f} GB", flush=True)
