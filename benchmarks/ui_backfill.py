"""A backfill of one campaign's tables and co-URLs, asked for as the UI's Materialize button asks."""

import os
import signal
import subprocess
import sys

import urllib3

from benchmarks.timing import timed
from io_pipeline_tests.operating.servers import free_ports, wait_for

_ASSETS = ("posts", "url_shares", "domain_counts", "account_activity", "co_url_histograms")
_LAUNCH = """mutation ($wanted: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $wanted) {... on LaunchBackfillSuccess {backfillId} ... on PythonError {message}}}"""
_IDLE = """{repositoriesOrError {... on RepositoryConnection {
    nodes {sensors {sensorState {ticks(limit: 1, statuses: [SKIPPED]) {id}}}}}}}"""
_RUNS = """query ($id: String!) {
    partitionBackfillOrError(backfillId: $id) {... on PartitionBackfill {status runs {status}}}}"""


def backfill_seconds(lake, campaign):
    """From the request until its run has ended. The campaign's tables are deleted first, all but its posts."""
    port, mlflow_port = free_ports(2)
    line = [sys.executable, "-m", "io_pipeline", "ui", "--port", str(port), "--mlflow-port", str(mlflow_port)]

    def ask(query, **variables):
        answer = urllib3.request(
            "POST", f"http://127.0.0.1:{port}/graphql", json={"query": query, "variables": variables}
        )
        return next(iter(answer.json()["data"].values()))

    def backfill():
        wanted = {
            "assetSelection": [{"path": [name]} for name in _ASSETS],
            "partitionNames": [f"{campaign}|{month}" for month in lake.months(campaign)],
        }
        launched = ask(_LAUNCH, wanted=wanted)
        assert "backfillId" in launched, launched

        def ended():
            statuses = {run["status"] for run in ask(_RUNS, id=launched["backfillId"])["runs"]}
            return statuses <= {"SUCCESS", "FAILURE"} and statuses

        assert wait_for(ended, 1800) == {"SUCCESS"}

    with subprocess.Popen(
        line, env={**os.environ, "IO_PIPELINE_HOME": str(lake.home.root)}, stdout=subprocess.DEVNULL
    ) as ui:
        try:
            # Until the sensor has found nothing to do, it would start the same work.
            wait_for(lambda: any(one["sensors"][0]["sensorState"]["ticks"] for one in ask(_IDLE)["nodes"]))
            for table in _ASSETS[1:-1]:
                lake.cell(table, campaign=campaign).delete()
            lake.cell(_ASSETS[-1]).delete()
            return timed(backfill)[0]
        finally:
            ui.send_signal(signal.SIGINT)
