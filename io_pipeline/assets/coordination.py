"""The target `coordination`: co-URL histograms and the censored graph."""

from typing import Any

import dagster as dg

from io_pipeline.assets.faults import explaining
from io_pipeline.assets.metadata import bar_chart, preview
from io_pipeline.assets.partitions import CELLS, report_cell, selected_months
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.tables import url_shares
from io_pipeline.coordination.edges import refresh_edges
from io_pipeline.coordination.histograms import TABLE, counts_led_by, refresh_histograms
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.months import shift_month
from io_pipeline.workflows.campaigns import bring_in


def _led_by(lake: Lake, campaign: str, month: str) -> dict[str, Any]:
    return lake.cell(TABLE, month=month).facts.get("led_by", {}).get(campaign, {"rows": 0, "by_tau": []})


def _histogram_picture(lake: Lake, campaign: str) -> dg.MetadataValue:
    title = f"Co-URLs led by {campaign}, all months" + " (simulated data)" * lake.campaigns[campaign].simulated
    return bar_chart(counts_led_by(lake, campaign), title, "minutes between two shares of a link")


@dg.asset(
    deps=[url_shares], group_name="coordination", kinds={"python", "parquet"},
    partitions_def=CELLS, backfill_policy=dg.BackfillPolicy.single_run(),
)  # fmt: skip
def co_url_histograms(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
    """For each ordered pair of accounts, how often they shared one URL 1 to 100 minutes apart.

    Pairs cross campaigns and month ends, so a month is counted for all campaigns, along with the next month.
    """
    for campaign, months in selected_months(context).items():
        with explaining(context):
            bring_in(lake, [campaign])
            refresh_histograms(lake, [*months, *(shift_month(month, 1) for month in months)])
        for month in months:
            led = _led_by(lake, campaign, month)
            metadata: dict[str, Any] = {"dagster/partition_row_count": led["rows"], "co_urls": sum(led["by_tau"])}
            if month == max(months):
                metadata["histogram"] = _histogram_picture(lake, campaign)
            report_cell(context, campaign, month, metadata)


@dg.asset(deps=[co_url_histograms], group_name="coordination", kinds={"duckdb", "parquet"})
def censored_edges(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
    """Pairs of accounts with at least n co-URLs within T minutes, over every campaign that has been read."""
    with explaining(context):
        refresh_histograms(lake)
        rows = refresh_edges(lake)["rows"]
    context.add_asset_metadata({"dagster/row_count": rows, **preview(lake, lake.cell("censored_edges").path)})
