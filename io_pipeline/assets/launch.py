"""Starts the jobs from the command line, so that their runs show in the UI."""

from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, partial
from multiprocessing import get_context
from typing import Any, NamedTuple, Self

import dagster as dg

from io_pipeline.assets.faults import SKIP_TAG
from io_pipeline.assets.graph import SHARE_TAG
from io_pipeline.assets.partitions import backfill_tags, range_tags, sync_campaigns
from io_pipeline.assets.storage import open_instance
from io_pipeline.assets.upkeep import PROCESS_TAG, close_abandoned_runs
from io_pipeline.definitions import build_definitions, import_cluster, narrowed
from io_pipeline.errors import UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import this_process
from io_pipeline.progress import say
from io_pipeline.settings import Overrides
from io_pipeline.workflows.content import ContentStudy


class _Request(NamedTuple):
    job: str
    assets: list[str]
    tags: dict[str, str]
    news: str = ""


class Launcher:
    def __init__(self, lake: Lake) -> None:
        self.lake, self.scheduler = lake, lake.settings.cluster.scheduler
        lake.home.create()
        # Two processes that create Dagster's databases at once get in each other's way.
        with lake.home.lock("dagster"):
            self.instance = open_instance(lake.home)
            sync_campaigns(lake, self.instance)
            close_abandoned_runs(lake, self.instance)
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

    def _run_all(self, requests: list[_Request]) -> None:
        if self._width == 1 or len(requests) == 1:
            for request in requests:
                self.run(*request)
            return
        # Processes, as Dagster cannot steer several runs from the threads of one.
        with ProcessPoolExecutor(self._width, get_context("spawn")) as pool:
            list(pool.map(partial(_run_apart, self.lake.home, self.lake.overrides), requests))

    def read(self, campaigns: list[str]) -> None:
        self._run_all(
            [_Request("read_dumps", [], {"dagster/partition": name}, f"Reading {name}") for name in campaigns]
        )

    def backfill(self, stale: dict[str, dict[str, list[str]]]) -> None:
        """From each campaign's stale assets and months."""
        self._run_all(
            [
                _Request("backfill", list(own), backfill_tags(name, own), f"Building the tables of {name}")
                for name, own in stale.items()
            ]
        )

    def study(self, target: str, may_skip: bool) -> None:
        tags, width = {SKIP_TAG: "true"} if may_skip else {}, self._width
        if target == "content" and (months := ContentStudy(self.lake).months()):
            size = -(-len(months) // width)
            spans = [months[first : first + size] for first in range(0, len(months), size)]
            self._run_all([_Request("content_by_month", [], tags | range_tags(span[0], span[-1])) for span in spans])
        if target.startswith("graph_") and width > 1:
            self._run_all(
                [_Request("graph_search_fits", [], {SHARE_TAG: f"{target} {share} {width}"}) for share in range(width)]
            )
        self.run(target, tags=tags)

    def run(self, job: str, assets: Iterable[str] = (), tags: dict[str, str] | None = None, news: str = "") -> None:
        if news:
            say(news)
        options: dict[str, Any] = {
            "run_config": {
                "resources": {"lake": {"config": {"home": str(self.lake.home.root), **self.lake.overrides}}},
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
            "instance": self.instance,
            "tags": {**(tags or {}), PROCESS_TAG: this_process()},
            "raise_on_error": False,
        }
        if self.scheduler:
            arguments: Any = (job, list(assets), self.scheduler)
            recipe = dg.build_reconstructable_job("io_pipeline.definitions", "build_job", arguments)
            result: Any = dg.execute_job(recipe, **options)
        else:
            result = narrowed(self.definitions.resolve_job_def(job), assets).execute_in_process(**options)
        if not result.success:
            raise _fault(result.all_events)
        for check in result.get_asset_check_evaluations():
            if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR:
                raise UserError(f"The check {check.check_name} failed: {check.description}. Do not use these tables.")


def _run_apart(home: Home, overrides: Overrides, request: _Request) -> None:
    with Launcher(Lake(home, overrides)) as launcher:
        launcher.run(*request)


def _fault(events: Iterable[dg.DagsterEvent]) -> BaseException:
    for event in events:
        error = getattr(event.event_specific_data, "error", None)
        if error and "Interrupt" in (error.cls_name or ""):
            return KeyboardInterrupt()
        if event.is_step_failure and (failure := event.step_failure_data.user_failure_data):
            return UserError(failure.description)
        if error:
            return RuntimeError(error.to_string())
    return KeyboardInterrupt()
