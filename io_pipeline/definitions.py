"""The Dagster definitions, for the UI, the command line and tests alike."""

import dagster as dg

from io_pipeline.assets import accounts, content, coordination, graph, scores, tables, text
from io_pipeline.assets.partitions import CAMPAIGNS, CELLS, MONTHS
from io_pipeline.assets.resources import lake_resource
from io_pipeline.workflows.targets import STUDIES

_MODULES = [tables, coordination, graph, content, accounts, text, scores]


def build_definitions() -> dg.Definitions:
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
        "edges": (dg.AssetSelection.assets("censored_edges"), "The censored graph of all campaigns."),
    }
    for target in STUDIES:
        whole = group(target).upstream() - by_campaign - by_cell - partitioned_by(MONTHS)
        jobs[target] = (whole, f"The target {target}, and whatever it needs that is missing or stale.")
    return dg.Definitions(
        assets=assets,
        asset_checks=dg.load_asset_checks_from_modules(_MODULES),
        jobs=[dg.define_asset_job(name, selection, description=about) for name, (selection, about) in jobs.items()],
        resources={"lake": lake_resource},
        executor=dg.in_process_executor,
    )


defs = dg.definitions(build_definitions)
