"""Postgres, an MLflow server, a Dask scheduler and two workers, all on loopback."""

import importlib.util
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import pytest

from io_pipeline_tests.inputs import cells_of
from io_pipeline_tests.operating.servers import free_ports, wait_for
from io_pipeline_tests.operating.tables import from_scratch, tables_of
from io_pipeline_tests.workspace import Workspace

INITDB = shutil.which("initdb") or next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None)
pytestmark = pytest.mark.skipif(
    not (INITDB and importlib.util.find_spec("dagster_dask")), reason="needs Postgres and the cluster extra"
)
SETTINGS = """
inclusion: {min_posts: 20, min_url_shares: 10, min_active_months: 1, min_domains: 1}
graph: {seeds: [0, 1], encodings: []}
sweeps: {gamma_max: 0.3, k_top: 5, model: lr}
content: {tasks: 1, variations: []}
"""


def listening(port):
    with socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture
def workers(space):
    postgres, mlflow, scheduler = free_ports(3)
    with ExitStack() as stack:

        def serve(*command, **options):
            environment = {**space.environment, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
            process = subprocess.Popen([*map(str, command)], env=environment, start_new_session=True, **options)
            stack.callback(lambda: process.poll() is None and (os.killpg(process.pid, 9), process.wait()))
            return process

        # Postgres refuses to run as root, and another user cannot enter pytest's folders.
        folder, user = (
            stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)),
            None if os.getuid() else "nobody",
        )
        if user:
            shutil.chown(folder, user)
        subprocess.run(
            [INITDB, "-D", f"{folder}/data", "-U", "dagster", "-A", "trust", "--no-sync"],
            user=user,
            cwd=folder,
            check=True,
        )
        serve(
            Path(INITDB).with_name("postgres"),
            "-D",
            f"{folder}/data",
            "-p",
            postgres,
            "-h",
            "127.0.0.1",
            "-k",
            folder,
            "-F",
            user=user,
            cwd=folder,
        )
        python = [sys.executable, "-m"]
        serve(
            *python,
            "mlflow",
            "server",
            "--backend-store-uri",
            "sqlite:///server.db",
            "--port",
            mlflow,
            "--workers",
            1,
            cwd=space.folder,
        )
        serve(
            *python,
            "dask",
            "scheduler",
            "--host",
            "127.0.0.1",
            "--port",
            scheduler,
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        )
        options = [
            "--nthreads",
            1,
            "--no-nanny",
            "--no-dashboard",
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        started = [serve(*python, "dask", "worker", f"tcp://127.0.0.1:{scheduler}", *options) for _ in range(2)]
        assert all(wait_for(lambda port=port: listening(port)) for port in (postgres, mlflow, scheduler))
        space.home.create()
        with (space.home.dagster / "dagster.yaml").open("a") as file:
            file.write(
                f"storage:\n  postgres:\n    postgres_url: postgresql+psycopg2://dagster@127.0.0.1:{postgres}/postgres\n"
            )
        remote = f"tracking: {{server: 'http://127.0.0.1:{mlflow}'}}\ncluster: {{scheduler: 'tcp://127.0.0.1:{scheduler}'}}\n"
        space.home.settings_file.write_text(SETTINGS + remote)
        yield started


def test_work_spreads_gives_the_local_results_and_survives_a_lost_worker(space, workers, simulated_dumps):
    campaigns = [one for one in simulated_dumps[1] if one.name in ("sim-amber-1", "sim-amber-2", "sim-political")]
    space.register(campaigns).cli("run", "coordination", "content", "graph_sweeps")
    instance = dg.DagsterInstance.from_config(str(space.home.dagster))
    for job in ("tables", "content", "graph_sweeps"):
        steps = [
            event
            for run in instance.get_runs(dg.RunsFilter(job_name=job))
            for event in instance.all_logs(run.run_id, dg.DagsterEventType.STEP_SUCCESS)
        ]
        assert {event.dagster_event.pid for event in steps} == {worker.pid for worker in workers}, job

    local = Workspace(space.folder, "local").register(campaigns)
    local.home.settings_file.write_text(SETTINGS)
    for study in ("content_study", "censoring_sweeps"):
        cells_of(local.lake(), study)
    figures = "select * exclude (run_id) replace (round(value, 6) as value) from metrics order by all"
    assert space.rows(figures) == local.rows(figures) != []

    space.register([one for one in simulated_dumps[1] if one.name in ("sim-random", "sim-collection")])
    process = space.start("run", "coordination")

    def busy_worker():
        running = instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]))
        return next(
            (
                event.dagster_event.pid
                for run in running
                for event in instance.all_logs(run.run_id, dg.DagsterEventType.STEP_START)
            ),
            None,
        )

    {worker.pid: worker for worker in workers}[wait_for(busy_worker)].kill()
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors
    assert tables_of(space) == from_scratch(space, "fresh")
