"""Whatever was done before, a run gives what a build from scratch would."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import io_pipeline
from io_pipeline.errors import UserError
from io_pipeline.lake.database import SQL_FOLDER
from io_pipeline.lake.home import Home
from io_pipeline.pipeline.catalog import TARGETS
from io_pipeline.pipeline.states import States
from io_pipeline.tracking.store import open_client
from io_pipeline_tests.operating.tables import (
    LIGHT_ACCOUNTS,
    random_posts,
    results_of,
    tables_of,
    twin_of,
)
from io_pipeline_tests.workspace import Workspace

STEPS = ["add", "add file", "edit", "delete file", "role", "setting", "remove", "add"]
ROLES = ["io", "control", "unlabelled"]


def change(space, rng, step, number):
    """Returns the campaign that it concerns."""
    name = f"c{number}" if step == "add" else rng.choice(sorted(space.lake().campaigns))
    files = sorted((space.folder / name).glob("*"))
    if step in ("add", "add file") or (step == "delete file" and len(files) == 1):
        space.write(f"{name}/{number}.csv", random_posts(rng, first_account=2 * number))
    if step in ("add", "role"):
        space.add(
            name, space.folder / name, role=ROLES[number] if number < 3 else rng.choice(ROLES), platform="twitter"
        )
    elif step == "edit":
        space.write(rng.choice(files), random_posts(rng, rng.choice([2, 25])))
    elif step == "delete file":
        files[0].unlink()
        space.cli("run", "tables", "--campaign", name, "--set", "ingest.drop_missing_files=true")
    elif step == "setting":
        coordination = f"coordination: {{bins: {rng.randint(3, 5)}, edge_max_tau: 2, edge_min_co_urls: 2}}\n"
        space.home.settings_file.write_text(coordination + LIGHT_ACCOUNTS.replace("seeds: 0", "seeds: 1"))
    elif step == "remove":
        space.cli("remove", name)
    return name


def test_any_order_of_changes_gives_the_tables_scores_and_metrics_of_a_fresh_build(space):
    rng = random.Random(0)
    space.write("home/settings.yaml", LIGHT_ACCOUNTS)
    seen = set()
    for number, step in enumerate(["add", "add", "add", *rng.sample(STEPS, len(STEPS))]):
        name = change(space, rng, step, number)
        # Backfilling only what changed must be enough.
        if step != "remove":
            space.cli("run", "coordination", "--campaign", name)
        fresh = twin_of(space, f"fresh{number}").build(with_pairs=True)
        assert tables_of(space) == tables_of(fresh), step
        results = results_of(space.conduct("accounts", "scores"))
        assert results == results_of(fresh.conduct("accounts", "scores")), step
        seen |= {view for view, rows in results.items() if rows}
    assert seen >= {"metrics", "account_scores"}


def test_known_as_follows_an_archive_that_is_added_later_and_then_removed(space):
    rows = [{"account_id": name, "posted_at": "2019-01-10 10:00"} for name in ("troll", "other")]
    space.add("new", space.write("new.csv", rows), role="unlabelled")
    known = "select account_id, known_as from account_scores order by 1"
    space.cli("run", "scores")
    space.add("archive", space.write("archive.csv", [{"account_id": "troll", "posted_at": "2017-01-01 10:00"}]))
    space.cli("run", "scores")
    assert space.rows(known) == [("other", None), ("troll", "io")]
    space.cli("remove", "archive")
    assert space.rows(known) == [("other", None), ("troll", None)]


def test_a_study_that_can_no_longer_run_leaves_metrics_but_a_refused_set_does_not(space):
    space.write("home/settings.yaml", LIGHT_ACCOUNTS)
    for number, role in enumerate(ROLES[:2]):
        space.add(role, space.write(f"{role}.csv", random_posts(random.Random(0), first_account=9 * number)), role=role)
    space.cli("run", "accounts")
    figures = space.rows("from metrics")
    space.cli("run", "accounts", "--set", "accounts.folds=10", status=1)
    assert space.rows("from metrics") == figures != []
    space.cli("remove", "control")
    assert "accounts: stale: it cannot run now" in space.cli("status")
    space.cli("run")
    assert space.rows("from metrics") == []


def test_a_change_of_code_rebuilds_what_rests_on_it_and_nothing_else(space):
    """In a copy of the package, which is then edited as a fix would be."""
    source = space.folder / "source"
    shutil.copytree(Path(io_pipeline.__file__).parent, source / "io_pipeline")
    shutil.copytree(SQL_FOLDER, source / "sql")

    def command(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "io_pipeline", *arguments],
            cwd=source,
            env=space.environment,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def edit(name, old, new):
        text = (source / name).read_text()
        assert old in text
        (source / name).write_text(text.replace(old, new))

    space.write("home/settings.yaml", "coordination: {edge_min_co_urls: 1}")
    space.add("c", space.write("p.csv", random_posts(random.Random(0))), role="unlabelled")
    space.cli("run", "coordination", "scores")
    assert "stale" not in command("status")
    [edges] = space.column("select sum(co_urls) from censored_edges")
    written = space.lake().cell("url_shares", campaign="c", month="2019-02").path.stat().st_mtime_ns

    edit("io_pipeline/scoring/coordination.py", '"p_value": p_values', '"p_value": p_values * 0')
    assert [line for line in command("status").splitlines() if "stale" in line] == ["scores: stale: its code changed"]
    edit("sql/coordination/censored_edges.sql", "    edges.co_urls\n", "    2 * edges.co_urls as co_urls\n")
    assert "coordination: stale: its code changed" in command("status")
    command("run", "coordination", "scores")
    assert space.column("select sum(co_urls) from censored_edges") == [2 * edges]
    assert space.column("select distinct p_value from account_scores") == [0]
    assert space.lake().cell("url_shares", campaign="c", month="2019-02").path.stat().st_mtime_ns == written


def test_a_result_made_with_set_says_so_wherever_it_is_shown(space, capsys):
    rows = [
        {"account_id": name, "posted_at": 1551781237 + day * 40_000, "urls": f"a.example/{day}"}
        for day in range(20)
        for name in "ab"
    ]
    rows += [
        {"account_id": f"u{n % 60}", "posted_at": 1551781237 + 997 * n, "urls": f"b.example/{n}"} for n in range(900)
    ]
    space.add("c", space.write("p.csv", rows), role="unlabelled")
    words = "--set scores.false_discovery_rate=0.2"
    assert words in space.cli("run", "scores", *words.split(), "--set", "lake.memory_limit=1GB")
    assert f"scores: up to date, made with {words}\n" in space.cli("status")
    for arguments in (["sql", "from account_scores"], ["explain", "a"], ["report"]):
        assert f"scores was made with {words}." in space.start(*arguments).communicate()[1]
    io_pipeline.open_home(space.home.root).view("clusters")
    assert words in capsys.readouterr().err
    assert all(words in file.read_text() for file in space.home.reports.iterdir())
    assert open_client(space.lake()).get_run(space.result("scores")["run_id"]).data.tags["made_with"] == words
    assert "made with" not in space.cli("run", "scores") + space.cli("status")
    assert not any(States(space.lake()).table(table).overrides for table in TARGETS["scores"])


def test_a_moved_home_is_up_to_date_and_finds_its_artifacts(space):
    for role in ("io", "control"):
        rows = [{"account_id": f"{role}{n}", "posted_at": 1551781237 + 5000 * n, "text": role} for n in range(4)]
        space.add(role, space.write(f"{role}.csv", rows), role=role)
    settings = ["--set", "accounts.folds=2", "--set", "accounts.ablations=false", "--set", "accounts.models=knn"]
    space.cli("run", "accounts", *settings)
    moved = Workspace(space.folder, 'l\'autre "maison" é')
    shutil.move(space.home.root, moved.home.root)
    assert "Everything was up to date" in moved.cli("run", "accounts", *settings)
    run_id = moved.result("accounts")["run_id"]
    assert Path(
        open_client(moved.lake()).download_artifacts(run_id, "tables/table_v.parquet", str(space.folder))
    ).exists()
    moved.cli("run", "coordination")
    assert not space.home.root.exists()


def test_a_newer_home_is_refused(space):
    space.write("home/format.json", '{"format": 99}')
    with pytest.raises(UserError, match="format version 99"):
        Home.locate(space.home.root)
