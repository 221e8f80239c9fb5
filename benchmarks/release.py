"""Each command against the first release, in seconds for each campaign. The views of both, but for the scores, must be equal."""

import compileall
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import io_pipeline
from benchmarks.commands import SHAPES
from benchmarks.real_data import REAL_DATA, is_present
from benchmarks.timing import command, lake_of
from io_pipeline.commands.demo import LIGHT_PRESET
from io_pipeline.simulate.dumps import write_dumps
from io_pipeline.simulate.world import Simulation
from io_pipeline_tests.release import unpack_release

_LIGHT = [f"--set={assignment}" for assignment in LIGHT_PRESET]
_COMMANDS = {
    "run coordination": ["run", "coordination"],
    "run, the studies": ["run", *_LIGHT],
    "run, nothing to do": ["run", *_LIGHT],
    "status": ["status"],
    "sql": ["sql", "select count(*) from posts, metrics, clusters"],
    "report": ["report"],
}
_COMPARED = ("posts", "url_shares", "co_url_histograms", "censored_edges", "metrics")


def _inputs(folder, seed, name):
    if name == "takedowns":
        roles = {"iran": "io", "russia": "io", "thailand": "unlabelled"}
        return {one: {"role": role, "paths": str(REAL_DATA / "takedowns" / one)} for one, role in roles.items()}
    simulation = Simulation() if name == "demo" else SHAPES[name][0]
    return write_dumps(replace(simulation, seed=seed), folder / "dumps")


def _digests(home):
    opened = io_pipeline.open_home(home)
    figures = "select * exclude (run_id) replace (round(value, 6) as value) from metrics where study != 'scores'"
    rows = {view: f"from {view}" for view in _COMPARED} | {"metrics": figures}
    return {
        view: opened.sql(f"select sum(hash(rows))::varchar from ({query}) as rows").iloc[0, 0]
        for view, query in rows.items()
    }


def _seconds(source, home, campaigns):
    first = next(iter(lake_of(home, campaigns).campaigns))
    with chdir(source):
        seconds = {label: command(home, *arguments)[0] for label, arguments in _COMMANDS.items()}
        digests = _digests(home)
        return seconds | {"remove": command(home, "remove", first)[0]}, digests


def main(folder, seed, only=()):
    sources = {"release": unpack_release(folder / "release"), "now": Path(io_pipeline.__file__).parents[1]}
    for side, source in sources.items():
        # So that neither is timed while it compiles.
        compileall.compile_dir(source / "io_pipeline", quiet=1)
        _seconds(source, folder / f"warm-{side}", _inputs(folder / "warm", seed, "small"))
    for name in only or ["small", "120 sparse months", "fifty campaigns", "demo", *["takedowns"] * is_present()]:
        campaigns = _inputs(folder / name, seed, name)
        before, expected = _seconds(sources["release"], folder / name / "release", campaigns)
        now, digests = _seconds(sources["now"], folder / name / "now", campaigns)
        differing = [view for view in _COMPARED if digests[view] != expected[view]]
        print(f"  {name}, {len(campaigns)} campaign(s); views that differ: {', '.join(differing) or 'none'}")
        for label, seconds in now.items():
            print(
                f"    {label}: {seconds:.3g} s against {before[label]:.3g} s, {(seconds - before[label]) / len(campaigns):+.2f} s each",
                flush=True,
            )
