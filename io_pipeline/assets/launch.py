"""Starts the jobs from the command line, so that their runs show in the UI."""

from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, partial
from multiprocessing import get_context
from typing import Any, Self

import dagster as dg

from io_pipeline.assets.execution import CAMPAIGNS_TAG, SHARE_TAG
from io_pipeline.assets.upkeep import PROCESS_TAG, open_instance, tidy_up
from io_pipeline.assets.watcher import LOCATION
from io_pipeline.definitions import build_definitions, import_cluster
from io_pipeline.errors import TooManyPairs, UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import this_process
from io_pipeline.pipeline.catalog import TARGETS
from io_pipeline.pipeline.requests import can_be_shared
from io_pipeline.settings import Overrides, describe_overrides

# A job's page lists only the runs that have this tag, which Dagster gives to those that the UI starts.
_REPOSITORY_TAG = {".dagster/repository": f"__repository__@{LOCATION}"}


class Launcher:
    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self.scheduler = lake.settings.cluster.scheduler
        self.instance = open_instance(lake.home)
        tidy_up(lake, self.instance)
        self.definitions = build_definitions(self.scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.instance.dispose()

    @cached_property
    def _width(self) -> int:
        """Runs at once. One run fills a machine, and a second for each worker keeps it from waiting."""
        if not self.scheduler:
            return 1
        if not (workers := import_cluster().worker_count(self.scheduler)):
            raise UserError(f"The Dask scheduler at {self.scheduler} has no workers.")
        return 2 * workers

    def build(self, target: str, campaigns: list[str]) -> None:
        """On a cluster, the campaigns' tables and a study's shares have runs of their own."""
        if self._width > 1 and target == "tables":
            self._run_side_by_side(target, [{CAMPAIGNS_TAG: name} for name in campaigns])
            return
        if self._width > 1 and any(map(can_be_shared, TARGETS[target])):
            self._run_side_by_side(target, [{SHARE_TAG: f"{share}/{self._width}"} for share in range(self._width)])
        self.run(target, {} if campaigns == list(self.lake.campaigns) else {CAMPAIGNS_TAG: ",".join(campaigns)})

    def _run_side_by_side(self, job: str, tags: list[dict[str, str]]) -> None:
        # Processes, as Dagster cannot steer several runs from the threads of one.
        with ProcessPoolExecutor(self._width, get_context("spawn")) as pool:
            list(pool.map(partial(_run_apart, self.lake.home, self.lake.overrides, job), tags))

    def run(self, job: str, tags: dict[str, str] | None = None) -> None:
        made_with = {"io_pipeline/made_with": describe_overrides(self.lake.overrides)} if self.lake.overrides else {}
        options: dict[str, Any] = {
            "run_config": {
                "resources": {"lake": {"config": {"home": str(self.lake.home.root), **self.lake.overrides}}},
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
            "instance": self.instance,
            "tags": {**(tags or {}), **made_with, **_REPOSITORY_TAG, PROCESS_TAG: this_process()},
            "raise_on_error": False,
        }
        if self.scheduler:
            arguments: Any = (job, self.scheduler)
            result: Any = dg.execute_job(dg.build_reconstructable_job(LOCATION, "build_job", arguments), **options)
        else:
            result = self.definitions.resolve_job_def(job).execute_in_process(**options)
        if not result.success:
            raise _fault(result.all_events)


def _run_apart(home: Home, overrides: Overrides, job: str, tags: dict[str, str]) -> None:
    with Launcher(Lake(home, overrides)) as launcher:
        launcher.run(job, tags)


def _fault(events: Iterable[dg.DagsterEvent]) -> BaseException:
    for event in events:
        error = getattr(event.event_specific_data, "error", None)
        if error and "Interrupt" in (error.cls_name or ""):
            return KeyboardInterrupt()
        if event.is_step_failure and (failure := event.step_failure_data.user_failure_data):
            is_too_many = failure.metadata["fault"].value == TooManyPairs.__name__
            return (TooManyPairs if is_too_many else UserError)(failure.description)
        if error:
            return RuntimeError(error.to_string())
    return KeyboardInterrupt()
