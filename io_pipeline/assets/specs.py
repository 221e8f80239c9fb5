"""Each declared table as an asset, with its lineage and checks."""

import inspect

import dagster as dg

from io_pipeline.assets.partitions import Span, partitions_of
from io_pipeline.pipeline.catalog import TABLES
from io_pipeline.pipeline.declaration import Study, Table

NOT_STALE = "nothing_is_stale"


def changes_key(table: Table) -> dg.AssetKey:
    """Dagster calls an asset unsynced only when a direct parent changes, so each has one that stands for the home."""
    return dg.AssetKey("_by_".join(["changes", *table.partitioning.backfills]))


def _dependency(table: Table, parent: Table) -> dg.AssetDep:
    """Dagster maps partitions by the dimensions that two assets share, but must be told when they share none."""
    ours, theirs = table.partitioning.backfills, parent.partitioning.backfills
    is_unrelated = ours and theirs and not set(ours) & set(theirs)
    return dg.AssetDep(parent.name, partition_mapping=dg.AllPartitionMapping() if is_unrelated else None)


def asset_specs(span: Span) -> list[dg.AssetSpec]:
    return [
        dg.AssetSpec(
            table.name,
            description=table.description,
            deps=[*(_dependency(table, parent) for parent in table.parents), changes_key(table)],
            group_name=table.target,
            partitions_def=partitions_of(table.partitioning.backfills, span),
            code_version=table.code,
            kinds={"mlflow" if isinstance(table, Study) else "parquet"},
            metadata={"settings": ", ".join(table.own_settings) or "none"},
            skippable=True,
        )
        for table in TABLES.values()
    ]


def changes_specs(span: Span) -> list[dg.AssetSpec]:
    description = (
        "Edits to the dump files, campaigns.yaml, settings.yaml or the code. One is noted when it makes a table stale."
    )
    by_key = {changes_key(table): table.partitioning.backfills for table in TABLES.values()}
    return [
        dg.AssetSpec(key, description=description, group_name="changes", partitions_def=partitions_of(backfills, span))
        for key, backfills in by_key.items()
    ]


def check_specs() -> list[dg.AssetCheckSpec]:
    specs = []
    for table in TABLES.values():
        specs.append(dg.AssetCheckSpec(NOT_STALE, asset=table.name, description="What io-pipeline status says of it."))
        for check in table.checks:
            specs.append(dg.AssetCheckSpec(check.name, asset=table.name, description=inspect.getdoc(check.faults)))
    return specs
