"""Brings Dagster's record in line with the lake, which is the truth. Each function yields the events that are missing."""

import uuid
from collections.abc import Collection, Iterator
from typing import Any

import dagster as dg

from io_pipeline.assets.metadata import as_metadata, column_schema
from io_pipeline.assets.partitions import Partition, held_months
from io_pipeline.assets.pictures import Picture, Shown, empty_partitions, picture_of
from io_pipeline.assets.specs import changes_key
from io_pipeline.lake.files import fingerprint
from io_pipeline.pipeline.catalog import TABLES
from io_pipeline.pipeline.declaration import Table
from io_pipeline.pipeline.states import Kind, State, States

Event = dg.AssetMaterialization | dg.AssetObservation | dg.AssetCheckEvaluation
_MATERIALIZATION = dg.DagsterEventType.ASSET_MATERIALIZATION
_OBSERVATION = dg.DagsterEventType.ASSET_OBSERVATION
_VERSION_TAG = "dagster/data_version"
_ABSENT = (Kind.UNBUILT, Kind.REFUSED)
_NOTHING = Shown(State(Kind.CURRENT), [], 0, {})


def _latest(
    instance: dg.DagsterInstance, asset: dg.AssetKey, backfills: tuple[str, ...], kind: dg.DagsterEventType
) -> dict[Partition, tuple[int, str]]:
    """The number and the data version of each partition's latest event of a kind."""
    if not backfills:
        fetch = instance.fetch_materializations if kind == _MATERIALIZATION else instance.fetch_observations
        records = fetch(asset, limit=1).records
        return {
            Partition(): (one.storage_id, (one.event_log_entry.tags or {}).get(_VERSION_TAG, "")) for one in records
        }
    tags = instance.event_log_storage.get_latest_tags_by_partition(asset, kind, [_VERSION_TAG])
    numbers = instance.get_latest_storage_id_by_partition(asset, kind)
    return {
        Partition.of(key, backfills): (number, tags.get(key, {}).get(_VERSION_TAG, ""))
        for key, number in numbers.items()
    }


def _recorded(instance: dg.DagsterInstance, table: Table) -> dict[Partition, tuple[int, str]]:
    return _latest(instance, dg.AssetKey(table.name), table.partitioning.backfills, _MATERIALIZATION)


def _changes(instance: dg.DagsterInstance, table: Table) -> dict[Partition, tuple[int, str]]:
    return _latest(instance, changes_key(table), table.partitioning.backfills, _OBSERVATION)


def _materializations(
    instance: dg.DagsterInstance, table: Table, partitions: dict[Partition, Shown], forced: Collection[Partition] = ()
) -> Iterator[Event]:
    """Of what is up to date and does not look it."""
    recorded = _recorded(instance, table)
    changes = _changes(instance, table)
    parents = {}
    for parent in table.parents:
        whole = {} if parent.partitioning.backfills else _recorded(instance, parent)
        parents[parent.name] = whole.get(Partition(), (0, "INITIAL"))[1]
    for partition, shown in sorted(partitions.items()):
        version = fingerprint(shown.fingerprints, shown.rows, shown.values, parents, table.code)
        number, recorded_version = recorded.get(partition, (0, ""))
        # Dagster looks for a change after the event that is pointed at, and takes 0 for none.
        change_number, change = changes.get(partition, (1, "INITIAL"))
        looks_current = recorded_version == version and number >= change_number
        if partition not in forced and (looks_current or shown.state.kind != Kind.CURRENT):
            continue
        tags = {_VERSION_TAG: version, "dagster/code_version": table.code}
        for parent_name, parent_version in parents.items():
            tags |= _provenance(parent_name, parent_version, "NULL")
        tags |= _provenance(changes_key(table).to_user_string(), change, str(change_number))
        rows = {"dagster/partition_row_count" if partition.key else "dagster/row_count": shown.rows}
        yield dg.AssetMaterialization(
            table.name, metadata=rows | as_metadata(shown.values), partition=partition.key, tags=tags
        )


def _provenance(parent: str, version: str, event_number: str) -> dict[str, str]:
    return {f"dagster/input_data_version/{parent}": version, f"dagster/input_event_pointer/{parent}": event_number}


def _summary(
    instance: dg.DagsterInstance, table: Table, picture: Picture, forced: Collection[str] = ()
) -> Iterator[Event]:
    """The totals and the checks of the whole table."""
    asset = dg.AssetKey(table.name)
    version = fingerprint(picture.totals, picture.checks)
    latest = _latest(instance, asset, (), _OBSERVATION)
    if forced or latest.get(Partition(), (0, ""))[1] != version:
        for name, verdict in picture.checks.items():
            severity = dg.AssetCheckSeverity.WARN if verdict.is_warning else dg.AssetCheckSeverity.ERROR
            yield dg.AssetCheckEvaluation(
                asset, name, verdict.passed, {}, severity=severity, description=verdict.description or None
            )
        columns: dict[str, Any] = {"dagster/column_schema": column_schema(picture.example)} if picture.example else {}
        yield dg.AssetObservation(asset, metadata=picture.totals | columns, tags={_VERSION_TAG: version})


def run_events(
    instance: dg.DagsterInstance, states: States, table: Table, selected: list[Partition], checks: Collection[str]
) -> Iterator[Event]:
    """For a table that a run has built. A backfill waits until each selected partition is recorded, even an empty one."""
    picture = picture_of(states, table)
    partitions = dict.fromkeys(selected, _NOTHING) | picture.partitions
    built = [partition for partition in selected if partitions[partition].state.kind not in _ABSENT]
    yield from _materializations(instance, table, partitions, set(built))
    if checks or table.checks:
        yield from _summary(instance, table, picture, checks)


def pictures_of(states: States) -> dict[Table, Picture]:
    """Of every table, with the partitions that hold nothing."""
    months = held_months(states.lake)
    pictures = {table: picture_of(states, table) for table in TABLES.values()}
    for table, picture in pictures.items():
        picture.partitions.update(empty_partitions(states, table, picture, months))
    return pictures


def all_events(instance: dg.DagsterInstance, pictures: dict[Table, Picture]) -> Iterator[Event]:
    """Each event must be stored before the next is asked for."""
    for table, picture in pictures.items():
        recorded = _recorded(instance, table)
        if any(_is_gone(partition, picture) for partition in recorded):
            # Dagster cannot forget single partitions. Those that remain are recorded again below.
            instance.wipe_assets([dg.AssetKey(table.name)])
            continue
        changes = _changes(instance, table)
        for partition, (number, _) in recorded.items():
            state = picture.partitions.get(partition, _NOTHING).state
            if state.kind != Kind.CURRENT and number >= changes.get(partition, (0, ""))[0]:
                tags = {_VERSION_TAG: uuid.uuid4().hex}
                yield dg.AssetObservation(
                    changes_key(table), metadata={table.name: str(state)}, partition=partition.key, tags=tags
                )
    for table, picture in pictures.items():
        yield from _materializations(instance, table, picture.partitions)
        yield from _summary(instance, table, picture)


def _is_gone(partition: Partition, picture: Picture) -> bool:
    shown = picture.partitions.get(partition)
    return not shown or shown.state.kind in _ABSENT
