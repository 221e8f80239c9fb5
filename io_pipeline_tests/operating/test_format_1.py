"""A home that the first release wrote, with that release's own code from git."""

import random
import shutil
import subprocess
import sys

import dagster as dg
import pytest

from io_pipeline.tracking.store import open_client
from io_pipeline_tests.operating.tables import LIGHT_ACCOUNTS, random_posts
from io_pipeline_tests.release import RELEASE, unpack_release
from io_pipeline_tests.traces import files_with
from io_pipeline_tests.workspace import Workspace

TEAM = ["team_0", "team_1", "team_2"]
USERS = "userid,user_screen_name,account_creation_date,follower_count\nonly_a_profile,name,2015-01-01,5\n"


UNCHANGED_VIEWS = ("posts", "url_shares", "rejected_rows", "accounts", "co_url_histograms", "censored_edges", "metrics")
# A run makes these anew, with today's detector.
SCORED_VIEWS = ("account_scores", "account_ties", "clusters", "co_shares")


def views_of(space, released):
    """With the columns that the release had."""
    headers = {view: text.partition("\n")[0] for view, text in released.items()}
    return {view: space.cli("sql", f"select {header} from {view} order by all") for view, header in headers.items()}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The home, whose dumps are gone, and its views as that release printed them."""
    space = Workspace(tmp_path_factory.mktemp("format-1"))
    if not (source := unpack_release(space.folder / "release")):
        pytest.skip(f"this checkout lacks the commit {RELEASE}")

    def command(*arguments):
        line = [sys.executable, "-m", "io_pipeline", *map(str, arguments)]
        return subprocess.run(
            line, cwd=source, env=space.environment, capture_output=True, text=True, check=True
        ).stdout

    rng = random.Random(0)
    space.write("home/settings.yaml", LIGHT_ACCOUNTS + "coordination: {edge_min_co_urls: 2}\n")
    team = [
        {"account_id": f"team_{n}", "posted_at": 1551781237 + day * 40_000 + n, "urls": f"t.example/{day}"}
        for day in range(20)
        for n in range(3)
    ]
    crowd = [
        {"account_id": f"u{n % 60}", "posted_at": 1551781237 + 997 * n, "urls": f"b.example/{n}"} for n in range(900)
    ]
    space.write("dumps/unlabelled/team.csv", team + crowd)
    space.write("dumps/io/users.csv", USERS)
    for number, role in enumerate(["io", "control", "unlabelled"]):
        for file in "ab":
            space.write(f"dumps/{role}/{file}.csv", random_posts(rng, first_account=4 * number))
        command("add", role, space.folder / "dumps" / role, "--role", role)
    command("run", "coordination", "accounts", "scores")
    views = {
        view: command("sql", f"select * {'exclude (run_id)' * (view == 'metrics')} from {view} order by all")
        for view in (*UNCHANGED_VIEWS, *SCORED_VIEWS)
    }
    shutil.rmtree(space.folder / "dumps")
    return space, views


@pytest.fixture
def space(released, tmp_path):
    copy = Workspace(tmp_path)
    shutil.copytree(released[0].home.root, copy.home.root)
    return copy


def test_it_opens_whole_and_a_run_without_its_dumps_gives_the_same_tables(space, released):
    expected = released[1]
    assert all(text.count("\n") > 1 for text in expected.values())
    before = space.snapshot()
    assert views_of(space, expected) == expected and space.snapshot() == before
    assert "team.csv" in space.cli("status") and "Co-shares with" in space.cli("explain", "team_0")
    space.cli("report")
    run_id = space.result("accounts")["run_id"]
    with dg.DagsterInstance.from_config(str(space.home.dagster)) as instance:
        runs = instance.get_runs_count()
        space.cli("run", "coordination", "accounts", "scores")
        assert instance.get_runs_count() > runs > 0
    unchanged = {view: expected[view] for view in UNCHANGED_VIEWS}
    assert views_of(space, unchanged) == unchanged and "stale" not in space.cli("status")
    assert space.column("select account_id from account_scores where is_coordinated order by 1") == TEAM
    assert open_client(space.lake()).list_artifacts(run_id, "tables")


def test_removing_a_campaign_takes_its_previews_out_of_dagster(space):
    assert any(path.startswith("dagster/") for path in files_with(space.home, ["team_"]))
    assert "Dagster run(s)" in space.cli("remove", "unlabelled")
    assert files_with(space.home, ["team_", "t.example"]) == []
    assert space.column("select distinct lead_campaign from co_url_histograms order by 1") == ["control", "io"]
