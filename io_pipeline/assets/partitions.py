"""Partitions by campaign, and by campaign and month."""

from collections import defaultdict
from typing import Any

import dagster as dg

from io_pipeline.lake.lake import Lake
from io_pipeline.lake.months import FIRST_MONTH

CAMPAIGNS = dg.DynamicPartitionsDefinition(name="campaign")
MONTHS = dg.MonthlyPartitionsDefinition(start_date=FIRST_MONTH, fmt="%Y-%m", end_offset=1)
CELLS = dg.MultiPartitionsDefinition({"campaign": CAMPAIGNS, "month": MONTHS})


def cell_key(campaign: str, month: str) -> dg.MultiPartitionKey:
    return dg.MultiPartitionKey({"campaign": campaign, "month": month})


def range_tags(first: str, last: str) -> dict[str, str]:
    """The tags that make one run cover a range of partitions."""
    return {"dagster/asset_partition_range_start": str(first), "dagster/asset_partition_range_end": str(last)}


def backfill_tags(campaign: str, stale: dict[str, list[str]]) -> dict[str, str]:
    """From the first to the last of some assets' stale months."""
    months = [month for months in stale.values() for month in months]
    return range_tags(cell_key(campaign, min(months)), cell_key(campaign, max(months)))


def selected_months(context: dg.AssetExecutionContext) -> dict[str, list[str]]:
    """The run's months, for each of its campaigns."""
    if not (context.has_partition_key or context.has_partition_key_range):
        raise dg.Failure("Choose a campaign and months: this asset is partitioned by both.", allow_retries=False)
    selected = defaultdict(list)
    # Dagster records the cell in `partition_keys` as built whatever the range is, so it is built too.
    for key in dict.fromkeys([*_range_keys(context), *context.partition_keys]):
        campaign, month = key.split("|")
        selected[campaign].append(month)
    return selected


def _range_keys(context: dg.AssetExecutionContext) -> list[str]:
    """A job's backfill also tags every run with its first cell, and `context.partition_keys` prefers that tag."""
    first, last = (context.run.tags.get(tag) for tag in range_tags("", ""))
    if not (first and last):
        return []
    return list(CELLS.get_partition_keys_in_range(dg.PartitionKeyRange(first, last), context.instance))


def report_cell(context: dg.AssetExecutionContext, campaign: str, month: str, metadata: dict[str, Any]) -> None:
    key = cell_key(campaign, month)
    if key in context.partition_keys:
        context.add_asset_metadata(metadata, partition_key=key)
    else:
        context.log_event(dg.AssetMaterialization(context.asset_key, partition=key, metadata=metadata))


def sync_campaigns(lake: Lake, instance: dg.DagsterInstance) -> None:
    known = set(instance.get_dynamic_partitions("campaign"))
    instance.add_dynamic_partitions("campaign", sorted(lake.campaigns.keys() - known))
    for name in known - lake.campaigns.keys():
        instance.delete_dynamic_partition("campaign", name)
