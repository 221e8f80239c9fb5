"""Starts the jobs from the command line, so that their runs show in the UI."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, Self

import dagster as dg

from io_pipeline.assets.faults import SKIP_TAG
from io_pipeline.assets.graph import SHARE_TAG
from io_pipeline.assets.partitions import backfill_tags, range_tags, sync_campaigns
from io_pipeline.assets.upkeep import PROCESS_TAG, close_abandoned_runs
from io_pipeline.definitions import build_definitions, import_cluster
from io_pipeline.errors import UserError
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import this_process
from io_pipeline.progress import say
from io_pipeline.workflows.content import ContentStudy


class Launcher:
    def __init__(self, lake: Lake) -> None:
        self.lake, self.scheduler = lake, lake.settings.cluster.scheduler
        lake.home.create()
        # Two processes that create Dagster's databases at once get in each other's way.
        with lake.home.lock("dagster"):
            self.instance = dg.DagsterInstance.from_config(str(lake.home.dagster))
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

    def _each(self, start: Callable[[Any], None], items: Sequence[Any]) -> None:
        if self._width == 1:
            list(map(start, items))
            return
        with ThreadPoolExecutor(self._width) as pool:
            list(pool.map(start, items))

    def read(self, campaigns: list[str]) -> None:
        def start(name: str) -> None:
            say(f"Reading {name}")
            self.run("read_dumps", tags={"dagster/partition": name})

        self._each(start, campaigns)

    def backfill(self, stale: dict[str, dict[str, list[str]]]) -> None:
        """From each campaign's stale assets and months."""

        def start(name: str) -> None:
            say(f"Building the tables of {name}")
            self.run("backfill", stale[name], backfill_tags(name, stale[name]))

        self._each(start, list(stale))

    def study(self, target: str, may_skip: bool) -> None:
        tags = {SKIP_TAG: "true"} if may_skip else {}
        if target == "content" and (months := ContentStudy(self.lake).months()):
            size = -(-len(months) // self._width)
            spans = [months[first : first + size] for first in range(0, len(months), size)]
            self._each(lambda span: self.run("content_by_month", tags=tags | range_tags(span[0], span[-1])), spans)
        if target.startswith("graph_") and self._width > 1:
            self._each(
                lambda share: self.run("graph_search_fits", tags={SHARE_TAG: f"{target} {share} {self._width}"}),
                range(self._width),
            )
        self.run(target, tags=tags)

    def run(self, job: str, assets: Iterable[str] = (), tags: dict[str, str] | None = None) -> None:
        options: dict[str, Any] = {
            "run_config": {
                "resources": {"lake": {"config": {"home": str(self.lake.home.root), **self.lake.overrides}}},
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
            "instance": self.instance,
            "asset_selection": [dg.AssetKey(name) for name in assets] or None,
            "tags": {**(tags or {}), PROCESS_TAG: this_process()},
            "raise_on_error": False,
        }
        if self.scheduler:
            recipe = dg.build_reconstructable_job("io_pipeline.definitions", "build_job", (job, self.scheduler))
            result: Any = dg.execute_job(recipe, **options)
        else:
            result = self.definitions.resolve_job_def(job).execute_in_process(**options)
        if not result.success:
            raise _fault(result.all_events)
        for check in result.get_asset_check_evaluations():
            if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR:
                raise UserError(f"The check {check.check_name} failed: {check.description}. Do not use these tables.")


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
