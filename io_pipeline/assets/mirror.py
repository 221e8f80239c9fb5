"""Brings Dagster's record in line with the lake, which is the truth.

Each function yields the events that are missing. Its caller stores one before it asks for the next.
"""

import time
import uuid
from collections.abc import Collection, Iterator

import dagster as dg

from io_pipeline.assets import records
from io_pipeline.assets.metadata import as_metadata, column_schema
from io_pipeline.assets.partitions import Partition
from io_pipeline.assets.pictures import EMPTY, Picture, picture_of
from io_pipeline.assets.records import NO_EVENT, VERSION_TAG
from io_pipeline.assets.specs import changes_key
from io_pipeline.lake.files import fingerprint
from io_pipeline.pipeline.declaration import Table
from io_pipeline.pipeline.states import Kind, States

Event = dg.AssetMaterialization | dg.AssetObservation | dg.AssetCheckEvaluation
# Dagster hides a check that is older than its asset, and rounds a check's time down to the second.
_CHECK_DELAY_SECONDS = 1
# Dagster takes 8 ms to store an event, which is as long as a small cell takes to build. So of the partitions that it
# was not asked for by name, a run records only so many for each table. The UI records the rest when it next looks.
_UNSELECTED_PER_RUN = 12


def run_events(
    instance: dg.DagsterInstance, states: States, table: Table, selected: list[Partition], with_checks: bool
) -> Iterator[Event]:
    """For a table that a run has built. A backfill waits until each selected partition is recorded, even an empty one."""
    picture = picture_of(states, table)
    for partition in selected:
        picture.partitions.setdefault(partition, EMPTY)
    forced = {partition for partition in selected if picture.has(partition)}
    yield from _materializations(instance, table, picture, forced, _UNSELECTED_PER_RUN)
    if with_checks:
        yield from _summary(table, picture)


def all_events(instance: dg.DagsterInstance, pictures: dict[Table, Picture]) -> Iterator[Event]:
    # All changes come first: each makes other tables look stale too, and those are then recorded again.
    for table, picture in pictures.items():
        yield from _changes(instance, table, picture)
    for table, picture in pictures.items():
        yield from _materializations(instance, table, picture)
    for table, picture in pictures.items():
        earliest = records.last_materialization(instance, table).time + _CHECK_DELAY_SECONDS
        summary = records.last_summary(instance, table)
        if summary.version != picture.summary_version or summary.time < earliest:
            time.sleep(min(max(earliest - time.time(), 0), _CHECK_DELAY_SECONDS))
            yield from _summary(table, picture)


def _changes(instance: dg.DagsterInstance, table: Table, picture: Picture) -> Iterator[Event]:
    """For what looks up to date, and is stale or gone."""
    recorded = records.materializations(instance, table)
    if not all(map(picture.has, recorded)):
        # Dagster cannot forget single partitions. Those that remain will be recorded again.
        instance.wipe_assets([dg.AssetKey(table.name)])
        return
    changes = records.changes(instance, table)
    for partition, latest in recorded.items():
        state = picture.partitions[partition].state
        if state.kind != Kind.CURRENT and latest.number >= changes.get(partition, NO_EVENT).number:
            tags = {VERSION_TAG: uuid.uuid4().hex}
            # Of an outside asset, Dagster compares the observations if it has partitions, else the materializations.
            event = dg.AssetObservation if partition.key else dg.AssetMaterialization
            yield event(changes_key(table), metadata={table.name: str(state)}, partition=partition.key, tags=tags)


def _materializations(
    instance: dg.DagsterInstance,
    table: Table,
    picture: Picture,
    forced: Collection[Partition] = (),
    max_others: int | None = None,
) -> Iterator[Event]:
    """For what is up to date, and does not look it."""
    recorded = records.materializations(instance, table)
    changes = records.changes(instance, table)
    provenance = {"dagster/code_version": table.code}
    for parent in table.parents:
        # Without an event's number, Dagster compares no versions with a partitioned parent, and `changes` decides.
        latest = NO_EVENT if parent.partitioning.backfills else records.last_materialization(instance, parent)
        provenance |= _input_tags(parent.name, latest.version, "NULL")

    versions = {}
    for partition, shown in picture.partitions.items():
        version = fingerprint(shown.fingerprints, shown.rows, shown.values, provenance)
        latest = recorded.get(partition, NO_EVENT)
        looks_current = latest.version == version and latest.number >= changes.get(partition, NO_EVENT).number
        if partition in forced or (shown.state.kind == Kind.CURRENT and not looks_current):
            versions[partition] = version
    others = sorted(versions.keys() - forced, reverse=True)[:max_others]
    # An asset's page shows its latest event, so that one has rows, and the columns.
    ordered = sorted([*forced, *others], key=lambda partition: (picture.partitions[partition].rows > 0, partition))
    for partition in ordered:
        shown = picture.partitions[partition]
        change = changes.get(partition, NO_EVENT)
        tags = provenance | _input_tags(changes_key(table).to_user_string(), change.version, str(change.number))
        metadata = {
            "dagster/partition_row_count" if partition.key else "dagster/row_count": shown.rows,
            **as_metadata(shown.values),
        }
        if partition == ordered[-1] and picture.example:
            metadata["dagster/column_schema"] = column_schema(picture.example)
        yield dg.AssetMaterialization(
            table.name, metadata=metadata, partition=partition.key, tags={**tags, VERSION_TAG: versions[partition]}
        )


def _input_tags(parent: str, version: str, event_number: str) -> dict[str, str]:
    return {f"dagster/input_data_version/{parent}": version, f"dagster/input_event_pointer/{parent}": event_number}


def _summary(table: Table, picture: Picture) -> Iterator[Event]:
    """The checks and the totals of the whole table."""
    asset = dg.AssetKey(table.name)
    for name, verdict in picture.checks.items():
        severity = dg.AssetCheckSeverity.WARN if verdict.is_warning else dg.AssetCheckSeverity.ERROR
        yield dg.AssetCheckEvaluation(
            asset, name, verdict.passed, severity=severity, description=verdict.description or None
        )
    yield dg.AssetObservation(asset, metadata=picture.totals, tags={VERSION_TAG: picture.summary_version})
