"""Peak memory of `run tables` as the input grows: a takedown CSV with its account features, each tool's export, and huge posts."""

import gzip
import json
import sys

from benchmarks.dump_formats import write_formats
from benchmarks.timing import command
from benchmarks.tool_formats import TOOL_WRITERS

_ACCOUNT_FEATURES = """from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.tables.account_features import read_account_rows
from io_pipeline_tests.inputs import inputs_with
read_account_rows(inputs_with(Lake(Home.locate()), "account_habits", "account_clients"), ["c"])"""


def takedown(folder, seed):
    for posts in (1_000_000, 10_000_000):
        (place := folder / str(posts)).mkdir()
        [path] = write_formats(place, posts, seed, ["takedown.csv"], months=12)
        command(place / "home", "add", "c", path, "--role", "io")
        seconds, gigabytes = command(place / "home", "run", "tables")
        print(f"  about {posts:,} posts: tables {seconds:.3g} s, {gigabytes:.2f} GB", end="; ")
        seconds, gigabytes = command(place / "home", program=(sys.executable, "-c", _ACCOUNT_FEATURES))
        print(f"account features {seconds:.3g} s, {gigabytes:.2f} GB", flush=True)


def tools(folder, seed):
    peaks = {name: [] for name in TOOL_WRITERS}
    for posts in (400_000, 1_200_000):
        (place := folder / f"tools{posts}").mkdir()
        for path in write_formats(place, posts, seed, TOOL_WRITERS, months=12, writers=TOOL_WRITERS):
            home = place / f"home-{path.stem}"
            command(home, "add", "c", path, "--role", "io")
            peaks[path.name].append(f"{command(home, 'run', 'tables')[1]:.2f} GB")
    for name, sizes in peaks.items():
        print(f"  {name}, about 0.4M and 1.2M posts: {', '.join(sizes)}")


def huge_posts(folder, seed):
    with gzip.open(path := folder / "huge.jsonl.gz", "wt") as file:
        for number in range(60):
            text = f"word{number} #tag @name https://a.example/{number} " * 220_000
            print(
                json.dumps({"account_id": f"a{number % 6}", "posted_at": 1553509237 + number, "text": text}), file=file
            )
    command(folder / "huge", "add", "c", path, "--role", "unlabelled")
    seconds, gigabytes = command(folder / "huge", "run", "scores")
    print(f"  scores of sixty 9 MB posts: {seconds:.3g} s, {gigabytes:.2f} GB")


def main(folder, seed, only=()):
    for part in (takedown, tools, huge_posts):
        if part.__name__ in (only or [part.__name__]):
            part(folder, seed)
