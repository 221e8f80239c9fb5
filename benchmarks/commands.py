"""Wall time and peak memory of every command, on inputs of several sizes and shapes."""

import sys
from dataclasses import replace

from benchmarks.real_data import REDDIT, TWITTER, is_present
from benchmarks.timing import command, lake_of
from benchmarks.ui_backfill import backfill_seconds
from io_pipeline.commands.demo import LIGHT_PRESET
from io_pipeline.simulate.dumps import write_dumps
from io_pipeline.simulate.world import STANDARD, Population, Simulation

_PEOPLE = Population(
    "people", "unlabelled", 1, {"ordinary": 0.5, "political": 0.3, "fan": 0.1, "operator": 0.1}, "dusk"
)
LIGHT_GRAPH = ["--set", "inclusion.min_posts=60", "--set", "inclusion.min_url_shares=30", "--set", "graph.models=mlp,gcn",
                "--set", "graph.seeds=0", "--set", "graph.modes=joint"]  # fmt: skip
_STUDIES = [["graph", *LIGHT_GRAPH], ["content", "--set", "content.variations="], ["accounts"]]
_DEMO = [f"--set={assignment}" for assignment in LIGHT_PRESET]
_BY_NAME = [
    ["graph_sweeps", *_DEMO],
    ["graph_encoding_search", *_DEMO, "--set", "graph.models=mlp"],
    ["text", "--set", "text.sentences_per_class=500"],
]
_PYTHON = (
    "import io_pipeline; home = io_pipeline.open_home(); home.explain(home.view('account_scores')['account_id'][0])"
)
# Each shape's simulation, and the studies to run on it.
SHAPES = {
    "small": (Simulation(accounts=80, months=3, posts_per_month=50, populations=(_PEOPLE,)), []),
    "medium": (Simulation(accounts=2000, months=6, posts_per_month=50), _STUDIES),
    "large": (Simulation(accounts=20_000, months=6, posts_per_month=50), _STUDIES),
    "targets by name": (Simulation(accounts=600, months=6, posts_per_month=50), _BY_NAME),
    "one huge campaign": (Simulation(accounts=20_000, months=3, posts_per_month=50, populations=(_PEOPLE,)), []),
    "fifty campaigns": (
        Simulation(
            accounts=2000,
            months=2,
            populations=tuple(replace(_PEOPLE, campaign=f"c{n}", share=0.02) for n in range(50)),
        ),
        [],
    ),
    "120 sparse months": (
        Simulation(accounts=40, months=120, posts_per_month=3, first_month="2012-01", populations=(_PEOPLE,)),
        [],
    ),
    "viral burst": (
        Simulation(accounts=20_000, months=1, posts_per_month=5, viral_shares=10_000, populations=(_PEOPLE,)),
        [],
    ),
    "long Reddit texts": (
        Simulation(
            accounts=4000,
            months=3,
            words_per_post=300,
            populations=tuple(one for one in STANDARD if one.platform == "reddit"),
        ),
        _STUDIES[1:],
    ),
}


def show(label, measured):
    print(f"    {label}: {measured[0]:.3g} s, {measured[1]:.2f} GB", flush=True)
    return measured[0]


def time_commands(name, home, campaigns, studies):
    """Returns the seconds of each target."""
    lake = lake_of(home, campaigns)
    first = next(iter(lake.campaigns.values()))
    print(f"  {name}")
    show("add", command(home.with_name("spare"), "add", name[:4].strip(), *first.paths, "--role", "io"))
    has_collection = any(one.role == "unlabelled" for one in lake.campaigns.values())
    tables = [["tables"]] if name in ("medium", "large") else []
    seconds = {
        target[0]: show(f"run {target[0]}", command(home, "run", *target))
        for target in [*tables, ["coordination"], *studies, *[["scores"]] * has_collection]
    }
    posts = sum(
        lake.cell("posts", campaign=one, month=month).facts["rows"]
        for one in lake.campaigns
        for month in lake.months(one)
    )
    show(f"run coordination again ({posts:,} posts)", command(home, "run", "coordination"))
    for arguments in (["status"], ["sql", "select campaign, count(*) from posts group by 1"], ["report"]):
        show(arguments[0], command(home, *arguments))
    if has_collection:
        show(
            "explain",
            command(
                home, "explain", lake.cell("account_scores", campaign=list(lake.campaigns)[-1]).read()["account_id"][0]
            ),
        )
        show("Python", command(home, program=(sys.executable, "-c", _PYTHON)))
    if name in ("small", "medium"):
        print(f"    backfill from the UI: {backfill_seconds(lake, first.name):.3g} s")
    return seconds


def main(folder, seed, only=()):
    seconds = {}
    for name in only or [*SHAPES, "real"]:
        if name in SHAPES:
            simulation, studies = SHAPES[name]
            campaigns = write_dumps(replace(simulation, seed=seed), folder / name / "dumps")
            seconds[name] = time_commands(name, folder / name / "home", campaigns, studies)
        elif name != "real":
            sys.exit(f"The inputs are {', '.join(SHAPES)} and real.")
        elif is_present():
            time_commands("real Twitter", folder / "twitter" / "home", TWITTER, _STUDIES[1:])
            time_commands("real Reddit", folder / "reddit" / "home", REDDIT, _STUDIES[1:])
    if seconds.keys() >= {"medium", "large"}:
        growth = (f"{target} {seconds['large'][target] / spent:.2g}x" for target, spent in seconds["medium"].items())
        print("  ten times the input:", ", ".join(growth))
