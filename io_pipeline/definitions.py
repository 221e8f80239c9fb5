"""The Dagster definitions, for the UI, the command line and tests alike."""

from collections.abc import Iterable
from types import ModuleType

import dagster as dg

from io_pipeline.assets import accounts, checks, content, coordination, graph, scores, tables, text
from io_pipeline.assets.partitions import CAMPAIGNS, CELLS, MONTHS
from io_pipeline.assets.resources import lake_resource
from io_pipeline.assets.sensors import new_data_sensor
from io_pipeline.errors import UserError
from io_pipeline.lake.files import read_yaml
from io_pipeline.lake.home import Home
from io_pipeline.settings import parse_settings
from io_pipeline.workflows.targets import STUDIES

_MODULES = [tables, coordination, graph, content, accounts, text, scores, checks]


def import_cluster() -> ModuleType:
    try:
        from io_pipeline.assets import cluster
    except ImportError:
        raise UserError('cluster.scheduler needs Dask. In a clone, run: pip install ".[cluster]"') from None
    return cluster


def build_definitions(scheduler: str = "") -> dg.Definitions:
    assets = [
        asset
        for asset in dg.load_assets_from_modules(_MODULES)
        if isinstance(asset, dg.AssetsDefinition) and asset.keys
    ]

    def partitioned_by(partitions: dg.PartitionsDefinition) -> dg.AssetSelection:
        return dg.AssetSelection.assets(*(asset for asset in assets if asset.partitions_def == partitions))

    # A job has one kind of partition. Its assets build whatever they need that it leaves out.
    by_campaign, by_cell, group = partitioned_by(CAMPAIGNS), partitioned_by(CELLS), dg.AssetSelection.groups
    jobs = {
        "read_dumps": (by_campaign, "Read one campaign's files."),
        "backfill": (by_cell, "Every table that is kept by campaign and month."),
        "tables": (group("tables") & by_cell, "Posts, URL shares, domain counts and account activity."),
        "coordination": (group("tables", "coordination") - by_campaign, "The tables, co-URLs and the censored graph."),
        "content_by_month": (partitioned_by(MONTHS), "The content study's classifiers for some months."),
    }
    # Checks of whole tables would be repeated for every campaign, and stay planned in a run over a range.
    jobs = {name: (selection.without_checks(), about) for name, (selection, about) in jobs.items()}
    checked = dg.AssetSelection.assets("censored_edges") | dg.AssetSelection.checks_for_assets(
        "posts", "co_url_histograms"
    )
    jobs["edges"] = (checked, "The censored graph of all campaigns, and the checks of the tables.")
    for target in STUDIES:
        whole = group(target).upstream() - by_campaign - by_cell - partitioned_by(MONTHS)
        jobs[target] = (whole, f"The target {target}, and whatever it needs that is missing or stale.")
    defined = {
        name: dg.define_asset_job(name, selection, description=about) for name, (selection, about) in jobs.items()
    }
    return dg.Definitions(
        assets=assets,
        asset_checks=dg.load_asset_checks_from_modules(_MODULES),
        jobs=[*defined.values(), graph.graph_search_fits],
        sensors=[new_data_sensor([defined[name] for name in ("read_dumps", "backfill", "edges")])],
        resources={"lake": lake_resource},
        executor=import_cluster().cluster_executor(scheduler) if scheduler else dg.in_process_executor,
    )


def narrowed(job: dg.JobDefinition, assets: Iterable[str]) -> dg.JobDefinition:
    """To some of its assets, if any are named. Left to itself, Dagster would add their checks."""
    keys = {dg.AssetKey(name) for name in assets}
    return job.get_subset(asset_selection=keys, asset_check_selection=set()) if keys else job


def build_job(name: str, assets: list[str], scheduler: str) -> dg.JobDefinition:
    """How a Dask worker comes by a job."""
    return narrowed(build_definitions(scheduler).resolve_job_def(name), assets)


@dg.definitions
def defs() -> dg.Definitions:
    return build_definitions(parse_settings(read_yaml(Home.locate().settings_file)).cluster.scheduler)
