"""Partitions by campaign and month, and which of them a run is for."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import dagster as dg

from io_pipeline.lake.lake import Lake
from io_pipeline.lake.months import FIRST_MONTH, months_between, shift_month

_RANGE_TAGS = ("dagster/asset_partition_range_start", "dagster/asset_partition_range_end")
# The first and the last month that can be chosen.
Span = tuple[str, str]


def all_months() -> Span:
    return FIRST_MONTH, f"{datetime.now(UTC):%Y-%m}"


def held_months(lake: Lake) -> list[str]:
    """From the home's first post to its last."""
    months = [month for name in lake.campaigns for month in lake.months(name)]
    return months_between(min(months), max(months)) if months else []


def offered_months(lake: Lake) -> Span:
    """The home's own, so that a fully built one looks complete. A campaign not yet read could have any."""
    months = held_months(lake)
    is_known = all(lake.months(name) or lake.cell("dump_files", campaign=name).exists for name in lake.campaigns)
    return (months[0], months[-1]) if months and is_known else all_months()


def partitions_of(backfills: tuple[str, ...], span: Span) -> dg.PartitionsDefinition | None:
    first, last = span
    dimensions: dict[str, dg.PartitionsDefinition] = {
        "campaign": dg.DynamicPartitionsDefinition(name="campaign"),
        "month": dg.MonthlyPartitionsDefinition(first, end_date=shift_month(last, 1), fmt="%Y-%m", end_offset=1),
    }
    if len(backfills) > 1:
        return dg.MultiPartitionsDefinition(dimensions)
    return dimensions[backfills[0]] if backfills else None


class Partition(NamedTuple):
    """A dimension that an asset lacks is empty."""

    campaign: str = ""
    month: str = ""

    @classmethod
    def of(cls, key: str, backfills: tuple[str, ...]) -> "Partition":
        return cls(**dict(zip(backfills, key.split("|"), strict=False)))

    @property
    def key(self) -> str | None:
        if self.campaign and self.month:
            return dg.MultiPartitionKey({"campaign": self.campaign, "month": self.month})
        return self.campaign or self.month or None


def range_tags(first: str, last: str) -> dict[str, str]:
    """The tags that make one run cover a range of partitions."""
    return dict(zip(_RANGE_TAGS, (first, last), strict=True))


def selected_partitions(
    tags: Mapping[str, str], backfills: tuple[str, ...], instance: dg.DagsterInstance
) -> list[Partition]:
    """Not `context.partition_keys`: a job's backfill tags all its runs with its first cell too, and that would win."""
    ends = [tags.get(tag) or tags.get("dagster/partition") for tag in _RANGE_TAGS]
    if not (backfills and all(ends)):
        return []
    first, last = (Partition.of(str(end), backfills) for end in ends)
    campaigns = [first.campaign]
    if first.campaign != last.campaign:
        known = instance.get_dynamic_partitions("campaign")
        campaigns = list(known[known.index(first.campaign) : known.index(last.campaign) + 1])
    months = months_between(first.month, last.month) if first.month else [""]
    return [Partition(campaign, month) for campaign in campaigns for month in months]


def sync_campaigns(lake: Lake, instance: dg.DagsterInstance) -> None:
    known = set(instance.get_dynamic_partitions("campaign"))
    if new := sorted(lake.campaigns.keys() - known):
        instance.add_dynamic_partitions("campaign", new)
    for name in known - lake.campaigns.keys():
        instance.delete_dynamic_partition("campaign", name)
