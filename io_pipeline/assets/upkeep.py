"""Tidies up after processes that were killed."""

import dagster as dg

from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import is_gone
from io_pipeline.lake.scratch import clear_abandoned
from io_pipeline.tracking.store import close_abandoned

PROCESS_TAG = "io_pipeline/process"


def close_abandoned_runs(lake: Lake, instance: dg.DagsterInstance) -> None:
    """A run that stayed marked as started would also hold a place in the UI's queue for good."""
    unfinished = [dg.DagsterRunStatus[name] for name in ("NOT_STARTED", "STARTING", "STARTED", "CANCELING")]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
        if is_gone(run.tags.get(PROCESS_TAG, "")):
            instance.report_run_failed(run, "Its process was killed.")
    close_abandoned(lake)
    clear_abandoned(lake.home)
