"""The target `tables`: from dump files to posts, URL shares, domain counts and account activity."""

from collections.abc import Callable

import dagster as dg

from io_pipeline.assets.faults import explaining
from io_pipeline.assets.metadata import markdown_table, preview
from io_pipeline.assets.partitions import CAMPAIGNS, CELLS, report_cell, selected_months
from io_pipeline.assets.resources import LakeResource
from io_pipeline.ingest.manifest import COUNTS
from io_pipeline.ingest.tables import refresh_months
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.campaigns import bring_in, expand_links, read_dumps

_FILES_SHOWN = 50


@dg.asset(partitions_def=CAMPAIGNS, group_name="tables", kinds={"duckdb"})
def dump_files(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
    """A campaign's files, each read once, with every row accounted for."""
    with explaining(context):
        manifest = read_dumps(lake, context.partition_key)
    columns = ["format", *COUNTS]
    rows = [[dump["name"][-60:], *map(dump.get, columns)] for dump in manifest.dumps()[:_FILES_SHOWN]]
    context.add_asset_metadata({**manifest.totals(), "files": markdown_table(["file", *columns], rows)})


@dg.asset(deps=[dump_files], partitions_def=CAMPAIGNS, group_name="tables")
def link_expansions(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
    """Where shortened links lead: from links.expansions_file and, only if links.expand is set, the network."""
    with explaining(context):
        context.add_asset_metadata({"dagster/row_count": expand_links(lake, context.partition_key)["rows"]})


def cell_asset(
    name: str,
    description: str,
    deps: list[dg.AssetsDefinition],
    refresh: Callable[[Lake, str, str, list[str]], object] | None = refresh_months,
    group: str = "tables",
) -> dg.AssetsDefinition:
    """A table with a cell for each campaign and month. A month without posts has no file and zero rows."""

    @dg.asset(
        name=name, description=description, deps=deps, group_name=group, kinds={"duckdb", "parquet"},
        partitions_def=CELLS, backfill_policy=dg.BackfillPolicy.single_run(),
    )  # fmt: skip
    def table(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
        for campaign, months in selected_months(context).items():
            with explaining(context):
                bring_in(lake, [campaign])
                held = sorted(set(months) & set(lake.months(campaign)))
                if refresh:
                    refresh(lake, name, campaign, held)
            for month in months:
                cell = lake.cell(name, campaign=campaign, month=month)
                metadata = {"dagster/partition_row_count": cell.facts.get("rows", 0)}
                # The page shows the latest materialisation's preview, so one is enough.
                metadata |= preview(lake, cell.path) if [month] == held[-1:] else {}
                report_cell(context, campaign, month, metadata)

    return table


posts = cell_asset("posts", "One row per post, in the same columns whatever the source.", [dump_files], None)
url_shares = cell_asset("url_shares", "One row per post and canonical URL.", [posts, link_expansions])
domain_counts = cell_asset("domain_counts", "How often each account shared each domain.", [url_shares])
account_activity = cell_asset("account_activity", "Each account's posts, reposts and URL shares.", [posts, url_shares])
