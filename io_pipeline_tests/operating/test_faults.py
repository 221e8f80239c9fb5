import multiprocessing
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import dagster as dg
import psutil
import pytest

from io_pipeline.lake.views import open_views
from io_pipeline.tracking.runs import Provenance, Recorder
from io_pipeline.tracking.store import open_client
from io_pipeline_tests.operating.servers import wait_for
from io_pipeline_tests.operating.tables import from_scratch, random_posts, tables_of

# With the libraries loaded beforehand, a kill lands in the work and not in the imports.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        "io_pipeline.assets.launch",
        "io_pipeline.ingest.posts",
        "io_pipeline.coordination.co_urls",
        "io_pipeline.evaluation.plots",
        __name__,
    ]
)


def start(work, *arguments):
    process = PROCESSES.Process(target=work, args=arguments)
    process.start()
    return process


def run(space, *arguments):
    space.cli("run", "coordination", *arguments)


def test_after_a_kill_at_any_point_the_next_run_gives_the_same_tables(space):
    rng = random.Random(0)
    versions = [random_posts(rng) for _ in range(2)]
    space.add("c", space.write("p.csv", versions[0]), platform="twitter")
    expected = [from_scratch(space, f"fresh{n}") for n in (0, 1) if space.write("p.csv", versions[n])]
    run(space)
    space.write("p.csv", versions[0])
    process, started = start(run, space), time.monotonic()
    process.join()
    seconds, kills, version = time.monotonic() - started, 0, 0
    while kills < 8:
        space.write("p.csv", versions[version := 1 - version])
        process = start(run, space)
        process.join(rng.uniform(0.05, 0.9) * seconds)
        process.kill()
        process.join()
        kills += process.exitcode == -signal.SIGKILL
        # A reader sees each month whole: the old one or the new.
        posts = tables_of(space)["posts"]
        for month in {row[1] for row in posts}:
            assert [row for row in posts if row[1] == month] in [
                [row for row in one["posts"] if row[1] == month] for one in expected
            ]
        run(space)
        assert tables_of(space) == expected[version]
    space.write("p.csv", versions[1 - version])
    run(space)
    with dg.DagsterInstance.from_config(str(space.home.dagster)) as instance:
        assert all(one.is_finished for one in instance.get_runs())
    assert all(str(os.getpid()) in folder.name for folder in space.home.scratch.iterdir())


def test_a_full_disk_fails_clearly_and_keeps_the_earlier_data(space):
    space.add("c", space.write("p.csv", random_posts(random.Random(0))))
    run(space)
    before, rng = tables_of(space), random.Random(1)
    space.write(
        "p.csv",
        [{"account_id": "a", "posted_at": 1548979200 + n, "text": rng.randbytes(1000).hex()} for n in range(4000)],
    )
    process = space.start(
        "run", "tables", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3 * 2**20, 3 * 2**20))
    )
    message = process.communicate()[1]
    assert process.returncode == 1 and "disk seems full" in message and "Traceback" not in message
    assert tables_of(space) == before


def test_two_backfills_at_once_and_queries_meanwhile(space):
    rng = random.Random(0)
    for name in "ab":
        space.add(name, space.write(f"{name}.csv", random_posts(rng)), platform="twitter")
    processes = [start(run, space, "--campaign", name) for name in "aba"]
    while any(process.is_alive() for process in processes):
        assert space.column("select count(*) - count(distinct post_key) from posts") == [0]
    assert [process.exitcode for process in processes] == [0] * 3
    assert tables_of(space) == from_scratch(space, "fresh")


def test_a_query_keeps_its_files_when_a_run_replaces_them(space):
    space.read("p.csv", "account_id,posted_at\nold,2019-01-10 10:00\n")
    with open_views(space.lake()) as database:
        space.read("p.csv", "account_id,posted_at\nnew,2019-05-10 10:00\n")
        assert database.connection.execute("select account_id from posts").fetchall() == [("old",)]


def log_for_ever(space):
    run = Recorder(space.lake(), "graph", "graph", Provenance({}, "", "", True))
    space.write("run_id", run.run_id)
    time.sleep(600)


def test_a_killed_mlflow_run_is_closed_and_feeds_no_metrics(space):
    space.add("c", space.write("p.csv", random_posts(random.Random(0))))
    process = start(log_for_ever, space)
    run_id = wait_for((space.folder / "run_id").read_text)
    process.kill()
    process.join()
    space.cli("run", "tables")
    assert open_client(space.lake()).get_run(run_id).info.status == "KILLED"
    assert space.rows("from metrics") == []


def test_ctrl_c_in_a_query_gives_one_line(space):
    space.read("p.csv", random_posts(random.Random(0)))
    process = space.start(
        "sql",
        "select max(hash(range)) from range(1e12::bigint)",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: psutil.Process(process.pid).cpu_times().user > 2)
    process.send_signal(signal.SIGINT)
    try:
        message = process.communicate(timeout=30)[1]
    finally:
        process.kill()
    assert (message, process.returncode) == ("io-pipeline: interrupted. Finished work is kept.\n", 130)


@pytest.mark.skipif(os.getuid() == 0 and not shutil.which("setpriv"), reason="root may write anywhere")
def test_a_read_only_home_can_be_queried_and_any_change_gets_one_line(space):
    path = space.write("p.csv", random_posts(random.Random(0)))
    space.add("c", path, role="unlabelled")
    space.cli("run", "scores")
    subprocess.run(["chmod", "-R", "a-w", space.home.root], check=True)
    as_any_user = ["setpriv", "--bounding-set=-dac_override"] * (os.getuid() == 0)

    def command(*arguments):
        line = [*as_any_user, sys.executable, "-m", "io_pipeline", *arguments]
        return subprocess.run(line, env=space.environment, capture_output=True, text=True)

    for arguments in (["status"], ["sql", "from account_scores"], ["explain", "u1"]):
        result = command(*arguments)
        assert (result.returncode, result.stderr) == (0, "") and result.stdout
    for arguments in (["run"], ["remove", "c"], ["add", "d", path, "--role", "io"], ["report"], ["ui"]):
        result = command(*arguments)
        assert result.returncode == 1 and result.stderr.count("\n") == 1 and "read-only" in result.stderr, result.stderr
    subprocess.run(["chmod", "-R", "u+w", space.home.root], check=True)


def test_no_error_prints_a_posts_escape_codes(space):
    hostile = "\x1b]0;owned\x07\x9b31m"
    space.read("p.csv", [{"account_id": "a", "posted_at": "2019-01-01 10:00", "text": hostile}])
    messages = [space.cli("sql", "select text::integer from posts", status=1)]
    space.write("p.csv", [{"account_id": "a", "posted_at": hostile}] * 20)
    messages.append(space.cli("run", "tables", status=1))
    assert all("owned" in message and message.replace("\n", "").isprintable() for message in messages)
