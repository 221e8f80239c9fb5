"""Opens Dagster's storage, and keeps it true to the home between runs."""

import time

import dagster as dg

from io_pipeline.assets.mirror import all_events
from io_pipeline.assets.partitions import sync_campaigns
from io_pipeline.assets.pictures import whole_pictures
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import is_gone
from io_pipeline.lake.scratch import clear_abandoned
from io_pipeline.pipeline.states import States
from io_pipeline.tracking.store import close_abandoned

PROCESS_TAG = "io_pipeline/process"
_BEGUN = [dg.DagsterRunStatus[name] for name in ("NOT_STARTED", "STARTING", "STARTED", "CANCELING")]


def open_instance(home: Home) -> dg.DagsterInstance:
    home.create()
    # Two processes that create Dagster's databases at once get in each other's way.
    with home.lock("dagster"):
        instance = dg.DagsterInstance.from_config(str(home.dagster))
        instance.get_runs_count()
    return instance


def tidy_up(lake: Lake, instance: dg.DagsterInstance) -> None:
    """Offer the registered campaigns, and end what killed processes left: a started run would hold up the queue for good."""
    with lake.home.lock("dagster"):
        sync_campaigns(lake, instance)
        for run in instance.get_runs(dg.RunsFilter(statuses=_BEGUN)):
            if is_gone(run.tags.get(PROCESS_TAG, "")):
                instance.report_run_failed(run, "Its process was killed.")
    close_abandoned(lake)
    clear_abandoned(lake.home)


def is_idle(instance: dg.DagsterInstance) -> bool:
    return not instance.get_runs_count(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED, *_BEGUN]))


def show_the_lake(lake: Lake, instance: dg.DagsterInstance, shown: str = "", seconds: float = float("inf")) -> str:
    """Record what is built, stale and gone. Pass what it returned last time, and it does nothing until that changes."""
    deadline = time.monotonic() + seconds
    runs = instance.get_runs_count()
    pictures = whole_pictures(States(lake))
    digest = fingerprint(runs, [[sorted(one.partitions.items()), one.checks, one.totals] for one in pictures.values()])
    if digest == shown:
        return shown
    for event in all_events(instance, pictures):
        # A run that has begun since is changing the lake, and reports for itself.
        if time.monotonic() > deadline or instance.get_runs_count() != runs:
            return ""
        instance.report_runless_asset_event(event)
    return digest
