"""A viral link, crowds of reposters, one more month on 36, a report of 100,000 accounts, and a whole command against the toolkit's."""

import sys
import time
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

import io_pipeline
from benchmarks.co_urls import bursty_shares
from benchmarks.commands import show
from benchmarks.dump_formats import write_formats
from benchmarks.timing import command, compare, lake_of, timed
from io_pipeline.parallel import core_count
from io_pipeline.simulate.scenes import Scene


def viral(folder, seed):
    for size in (10_000, 70_000):
        seconds = 1551781237 + np.random.default_rng(seed).integers(0, 3600, size)
        pd.DataFrame({"account_id": range(size), "posted_at": seconds, "urls": "https://a.example/1"}).to_csv(
            folder / "viral.csv"
        )
        home = lake_of(folder / f"viral{size}", {"c": {"paths": str(folder / "viral.csv")}}).home.root
        started = time.perf_counter()
        try:
            show(f"{size:,} shares of one link in an hour", command(home, "run", "coordination"))
        except RuntimeError as refusal:
            assert "exclude_urls" in str(refusal)
            print(f"    {size:,} shares: refused after {time.perf_counter() - started:.3g} s")


def crowds(folder, seed):
    scene = Scene(seed)
    viral_tweet = scene.crowd(100_000)
    collections = {
        "100,000 reposts of one tweet in an hour": viral_tweet,
        "the same, with a link in it": viral_tweet.assign(urls="https://a.example/1"),
        "20 threads of two tweets, each reposted whole by 1,000": scene.crowd(1000, threads=20, thread_length=2),
    }
    for number, (label, posts) in enumerate(collections.items()):
        posts.to_csv(path := folder / f"crowd{number}.csv", index=False)
        home = lake_of(folder / f"crowd{number}", {"c": {"paths": str(path), "role": "unlabelled"}}).home.root
        show(label, command(home, "run"))
        print(f"      flagged: {io_pipeline.open_home(home).view('account_scores')['flagged'].sum()}")


def month(folder, seed):
    [path] = write_formats(folder, 8_000_000, seed, ["takedown.csv"], months=37)
    duckdb.execute(
        f"copy (select *, tweet_time[:7] as m from read_csv('{path}', all_varchar = true)) to '{folder}/by' (format csv, partition_by m)"
    )
    last = max((folder / "by").iterdir()).rename(folder / "last")
    home = lake_of(folder / "months", {"c": {"paths": str(folder / "by")}}).home.root
    whole, _ = command(home, "run", "tables")
    last.rename(folder / "by" / "last")
    compare("one more month", command(home, "run", "tables")[0], the_first_36=whole)


def report(folder, seed):
    from io_pipeline.simulate.dumps import write_dumps
    from io_pipeline.simulate.world import Population, Simulation

    people = (Population("people", "unlabelled", 1, {"ordinary": 0.6, "political": 0.35, "operator": 0.05}, "dusk"),)
    home = lake_of(
        folder / "many", write_dumps(Simulation(seed, 100_000, 1, 12, populations=people), folder / "dumps")
    ).home.root
    _time_report("100,000 accounts", home)


def clusters(folder, seed):
    scene = Scene(seed)
    sizes = np.random.default_rng(seed).integers(6, 40, 500)
    crowds = [scene.strangers(size) for size in np.diff(np.linspace(0, 100_000 - sizes.sum(), 41, dtype=int))]
    # Each crowd has news of its own.
    crowds = [one.assign(text=one["text"].str.replace("news.", f"news{n}.")) for n, one in enumerate(crowds)]
    pd.concat([*crowds, *map(scene.pasting_team, sizes)]).to_csv(path := folder / "teams.csv", index=False)
    home = lake_of(folder / "teams", {"c": {"paths": str(path), "role": "unlabelled"}}).home.root
    _time_report("100,000 accounts with 500 teams", home)
    show("explain --cluster", command(home, "explain", "--cluster", 1))


def _time_report(label, home):
    from io_pipeline_tests.browser import open_browser

    show(f"scores of {label}", command(home, "run", "scores"))
    show("report", command(home, "report"))
    path = home / "reports" / "report.html"
    with open_browser() as browser:
        seconds, _ = timed(lambda: (browser.get(path.as_uri()), browser.get_screenshot_as_png()))
        browser.find_element("css selector", "tr.account")
        count = browser.execute_script("return data.clusters.length")
    print(f"    the report has {count} clusters and {path.stat().st_size / 1e6:.1f} MB, and opens in {seconds:.2g} s")


def toolkit(folder, seed):
    bursty_shares(1_000_000, seed).to_csv(csv := folder / "shares.csv", index=False)
    steps = (["add", "c", csv, "--role", "io"], ["run", "coordination"], ["sql", "from censored_edges"])
    ours = sum(command(folder / "whole", *step)[0] for step in steps)
    # The toolkit's CSV export fails, so it is timed only until its edges are in its database.
    options = ["--time_window", 900, "--min_edge_weight", 10, "--n_cpus", core_count()]
    program = (str(Path(sys.executable).with_name("compute_networks")), str(folder / "toolkit.db"))
    theirs = sum(
        command(folder, *step, program=program)[0]
        for step in (["preprocess", "--format", "csv", csv], ["compute", "co_link", *options])
    )
    compare("1M shares from CSV to an edge list", ours, toolkit=theirs)


def main(folder, seed, only=()):
    for part in (viral, crowds, month, report, clusters, toolkit):
        if part.__name__ in (only or [part.__name__]):
            part(folder, seed)
