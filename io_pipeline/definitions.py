"""The Dagster definitions, for the UI, the command line and tests alike."""

from types import ModuleType
from typing import Any

import dagster as dg

from io_pipeline.assets.execution import table_assets
from io_pipeline.assets.partitions import Span, all_months, offered_months
from io_pipeline.assets.resources import lake_resource
from io_pipeline.assets.sensors import new_data_sensor
from io_pipeline.assets.specs import changes_specs
from io_pipeline.errors import UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.catalog import STUDIES, TABLES, TARGETS, job_tables
from io_pipeline.pipeline.declaration import Table


def import_cluster() -> ModuleType:
    try:
        from io_pipeline.assets import cluster
    except ImportError:
        raise UserError('cluster.scheduler needs Dask. In a clone, run: pip install ".[cluster]"') from None
    return cluster


def _job(name: str, tables: list[Table], description: str) -> Any:
    selection = dg.AssetSelection.assets(*(table.name for table in tables))
    return dg.define_asset_job(name, selection.without_checks(), description=description)


def build_definitions(scheduler: str = "", span: Span | None = None) -> dg.Definitions:
    span = span or all_months()
    tables = _job("tables", job_tables("tables"), "Posts, their links, and each account's counts.")
    coordination = _job(
        "coordination", job_tables("coordination"), "The tables, and which accounts share links together."
    )
    by_campaign = [table for table in TARGETS["tables"] if table not in job_tables("tables")]
    jobs = [
        tables,
        coordination,
        _job("read_dumps", by_campaign, "Read a campaign's files, and account for every row."),
        _job("content_by_month", [TABLES["content_months"]], "The content study's classifiers for some months."),
        *(_job(target, job_tables(target), study.description) for target, study in STUDIES.items()),
    ]
    return dg.Definitions(
        assets=[table_assets(span), *changes_specs(span)],
        jobs=jobs,
        sensors=[new_data_sensor([tables, coordination])],
        resources={"lake": lake_resource},
        executor=import_cluster().cluster_executor(scheduler) if scheduler else dg.in_process_executor,
    )


def build_job(name: str, scheduler: str) -> dg.JobDefinition:
    """How a Dask worker comes by a job."""
    return build_definitions(scheduler).resolve_job_def(name)


@dg.definitions
def defs() -> dg.Definitions:
    lake = Lake(Home.locate())
    return build_definitions(lake.settings.cluster.scheduler, offered_months(lake))
