"""Starts the jobs from the command line, so that their runs show in the UI."""

from collections.abc import Iterable
from typing import Self

import dagster as dg

from io_pipeline.assets.faults import SKIP_TAG
from io_pipeline.assets.partitions import cell_key, range_tags, sync_campaigns
from io_pipeline.definitions import build_definitions
from io_pipeline.errors import UserError
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.content import ContentStudy


class Launcher:
    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        lake.home.create()
        # Two processes that create Dagster's databases at once get in each other's way.
        with lake.home.lock("dagster"):
            self.instance = dg.DagsterInstance.from_config(str(lake.home.dagster))
            sync_campaigns(lake, self.instance)
        self.definitions = build_definitions()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.instance.dispose()

    def read(self, campaign: str) -> None:
        self.run("read_dumps", partition_key=campaign)

    def backfill(self, campaign: str, stale: dict[str, list[str]]) -> None:
        months = [month for months in stale.values() for month in months]
        tags = range_tags(cell_key(campaign, min(months)), cell_key(campaign, max(months)))
        self.run("backfill", stale, tags=tags)

    def study(self, target: str, may_skip: bool) -> None:
        tags = {SKIP_TAG: "true"} if may_skip else {}
        if target == "content" and (months := ContentStudy(self.lake).months()):
            self.run("content_by_month", tags=tags | range_tags(months[0], months[-1]))
        self.run(target, tags=tags)

    def run(
        self, job: str, assets: Iterable[str] = (), partition_key: str | None = None, tags: dict[str, str] | None = None
    ) -> None:
        result = self.definitions.resolve_job_def(job).execute_in_process(
            run_config={
                "resources": {"lake": {"config": {"home": str(self.lake.home.root), **self.lake.overrides}}},
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
            instance=self.instance,
            partition_key=partition_key,
            asset_selection=[dg.AssetKey(name) for name in assets] or None,
            tags=tags,
            raise_on_error=False,
        )
        if not result.success:
            raise _fault(result.all_events)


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
