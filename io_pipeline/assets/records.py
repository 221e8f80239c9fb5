"""What Dagster has on record for an asset."""

from typing import NamedTuple

import dagster as dg

from io_pipeline.assets.partitions import Partition
from io_pipeline.assets.specs import changes_key
from io_pipeline.pipeline.declaration import Table

VERSION_TAG = "dagster/data_version"
_MATERIALIZATION = dg.DagsterEventType.ASSET_MATERIALIZATION
_OBSERVATION = dg.DagsterEventType.ASSET_OBSERVATION


class Latest(NamedTuple):
    """An asset's or a partition's latest event of one kind."""

    # Later events have higher ones.
    number: int
    version: str
    # In seconds since 1970. Not known for a partition.
    time: float = 0


# Dagster's own word for the version of an asset without events. It would take the number 0 for no number.
NO_EVENT = Latest(1, "INITIAL")


def _of_asset(instance: dg.DagsterInstance, asset: dg.AssetKey, kind: dg.DagsterEventType) -> Latest:
    fetch = instance.fetch_materializations if kind == _MATERIALIZATION else instance.fetch_observations
    for record in fetch(asset, limit=1).records:
        tags = record.event_log_entry.tags or {}
        return Latest(record.storage_id, tags.get(VERSION_TAG, NO_EVENT.version), record.timestamp)
    return NO_EVENT


def _by_partition(
    instance: dg.DagsterInstance, asset: dg.AssetKey, table: Table, kind: dg.DagsterEventType
) -> dict[Partition, Latest]:
    backfills = table.partitioning.backfills
    if not backfills:
        latest = _of_asset(instance, asset, kind)
        return {} if latest is NO_EVENT else {Partition(): latest}
    tags = instance.event_log_storage.get_latest_tags_by_partition(asset, kind, [VERSION_TAG])
    numbers = instance.get_latest_storage_id_by_partition(asset, kind)
    return {
        Partition.of(key, backfills): Latest(number, tags.get(key, {}).get(VERSION_TAG, ""))
        for key, number in numbers.items()
    }


def materializations(instance: dg.DagsterInstance, table: Table) -> dict[Partition, Latest]:
    return _by_partition(instance, dg.AssetKey(table.name), table, _MATERIALIZATION)


def changes(instance: dg.DagsterInstance, table: Table) -> dict[Partition, Latest]:
    """A partition counts as unsynced if its change is later than its materialization."""
    kind = _OBSERVATION if table.partitioning.backfills else _MATERIALIZATION
    return _by_partition(instance, changes_key(table), table, kind)


def last_materialization(instance: dg.DagsterInstance, table: Table) -> Latest:
    return _of_asset(instance, dg.AssetKey(table.name), _MATERIALIZATION)


def last_summary(instance: dg.DagsterInstance, table: Table) -> Latest:
    return _of_asset(instance, dg.AssetKey(table.name), _OBSERVATION)
