"""Whether each cell is what a run would give now. `status`, the report and the Dagster UI all ask here."""

from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.lake.cells import RECORD_NAME, Cell
from io_pipeline.lake.files import fingerprint, read_json
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.builder import refusal
from io_pipeline.pipeline.catalog import STUDIES, TARGETS
from io_pipeline.pipeline.declaration import Check, Key, Study, Table
from io_pipeline.pipeline.tables.dumps import dump_files
from io_pipeline.pipeline.versions import Versions, study_cell
from io_pipeline.settings import Overrides, describe_overrides

_FAULTS_SHOWN = 20


class Kind(StrEnum):
    """From the worst."""

    DAMAGED = "damaged"
    STALE = "stale"
    REFUSED = "cannot run"
    UNBUILT = "not built"
    CURRENT = "up to date"


class State(NamedTuple):
    kind: Kind
    reason: str = ""
    # The --set values that it was made with.
    overrides: str = ""

    @property
    def is_built(self) -> bool:
        return self.kind not in (Kind.UNBUILT, Kind.REFUSED)

    def __str__(self) -> str:
        made_with = f", made with {self.overrides}" if self.overrides else ""
        return f"{self.kind}{made_with}: {self.reason}".removesuffix(": ")


def worst(states: Iterable[State]) -> State:
    """The state of several cells together."""
    ranked = sorted(states, key=lambda state: list(Kind).index(state.kind))
    if not ranked:
        return State(Kind.CURRENT)
    first = ranked[0]._replace(overrides=next((state.overrides for state in ranked if state.overrides), ""))
    if first.kind == Kind.UNBUILT and ranked[-1].kind == Kind.CURRENT:
        return State(Kind.STALE, first.reason or "only part of it is built", first.overrides)
    return first


def summarised(faults: list[str]) -> str:
    return "; ".join(faults[:_FAULTS_SHOWN])


class States:
    """A snapshot. A table that was made with --set is judged by the settings that it was made with."""

    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self.saved = Versions(lake)
        self._with_overrides: dict[str, Versions] = {}
        self.versions = cache(self._versions)
        self.cells = cache(self._cells)
        self.dumps = cache(self._dumps_state)

    def _versions(self, table: Table) -> Versions:
        """Under the saved settings, unless more of the table's cells are current under some that it was made with."""
        candidates = [self.saved]
        for overrides in self._past_overrides(table):
            with suppress(UserError):
                candidates.append(self._under(overrides))
        if len(candidates) == 1:
            return self.saved
        best = max(candidates, key=lambda versions: _current_cells(versions, table))
        # A study that is stale either way goes by its own settings, under which it may at least be able to run.
        return candidates[-1] if isinstance(table, Study) and not _current_cells(best, table) else best

    def _under(self, overrides: Overrides) -> Versions:
        name = fingerprint(overrides)
        if name not in self._with_overrides:
            self._with_overrides[name] = Versions(Lake(self.lake.home, overrides))
        return self._with_overrides[name]

    def _past_overrides(self, table: Table) -> list[Overrides]:
        folder = self.stored(table).folder
        records = filter(None, map(read_json, folder.rglob(RECORD_NAME))) if table.all_settings else ()
        found = {fingerprint(record["overrides"]): record["overrides"] for record in records if record.get("overrides")}
        return list(found.values())

    def stored(self, table: Table) -> Cell:
        """A study's cell, or the folder that has all of another table's."""
        return study_cell(self.lake, table) if isinstance(table, Study) else self.lake.cell(table.name)

    def _cells(self, table: Table) -> dict[Key, State]:
        """Of the table's asset. Empty where the campaigns allow none."""
        try:
            return {key: self._state(table, key) for key in self.versions(table).asset_keys(table)}
        except UserError:
            return {}

    def table(self, table: Table) -> State:
        try:
            keys = self.versions(table).asset_keys(table)
        except UserError as error:
            return _hindered(error, isinstance(table, Study) and self.stored(table).exists)
        states = list(self.cells(table).values())
        if table.partitioning.backfills or not keys:
            # The cells of a campaign are not known until it is read.
            campaigns = table.campaigns(self.versions(table).lake)
            unread = [state for name in campaigns if (state := self.dumps(name)).kind != Kind.CURRENT]
            is_begun = table.written_by or any(state.is_built for state in states)
            states += unread if is_begun else [State(Kind.UNBUILT)] * len(unread)
        return worst(states)

    def target(self, name: str) -> State:
        """A study stands for its whole target."""
        return self.table(STUDIES[name]) if name in STUDIES else worst(map(self.table, TARGETS[name]))

    def faults(self, table: Table) -> dict[Check, list[str]]:
        """What each of the table's checks finds in the cells that are up to date. Empty if none is."""
        versions = self.versions(table)
        keys = [key for key, state in self.cells(table).items() if state.kind == Kind.CURRENT] if table.checks else []
        return {
            check: [fault for key in keys for fault in check.faults(self.lake, key, versions.cell(table, key).facts)]
            for check in table.checks
            if keys
        }

    def damaged_files(self, table: Table) -> list[str]:
        return [state.reason for state in self.cells(table).values() if state.kind == Kind.DAMAGED]

    def campaign(self, name: str, tables: Iterable[Table]) -> State:
        own = [state for table in tables for key, state in self.cells(table).items() if key.campaigns == (name,)]
        return worst([self.dumps(name), *own])

    def _dumps_state(self, name: str) -> State:
        state = self._compared(self.saved, dump_files, Key((name,)))
        if state.kind == Kind.UNBUILT and self.saved.months(name):
            return State(Kind.STALE, state.reason or "an earlier version of io-pipeline read it")
        return state

    def _state(self, table: Table, key: Key) -> State:
        versions = self.versions(table)
        cell = versions.cell(table, key)
        overrides = describe_overrides(cell.facts.get("overrides", {}))
        if cell.is_damaged:
            return State(Kind.DAMAGED, str(cell.path), overrides)
        if table is dump_files or table.written_by:
            return self.dumps(key.campaigns[0])
        state = self._compared(versions, table, key)
        unread = [name for name in versions.campaigns_read(table, key) if self.dumps(name).kind != Kind.CURRENT]
        if unread and state.kind == Kind.REFUSED:
            state = State(Kind.UNBUILT)
        if unread and state.kind != Kind.UNBUILT:
            state = State(Kind.STALE, f"waits for the dumps of {', '.join(unread)}")
        if state.kind == Kind.UNBUILT and self.lake.cells(table.name, "scope=*") and not table.is_view:
            state = State(Kind.STALE, "it was built for other campaigns or settings")
        return state._replace(overrides=overrides)

    def _compared(self, versions: Versions, table: Table, key: Key) -> State:
        """With the fingerprint that it would have now."""
        cell = versions.cell(table, key)
        try:
            if versions.is_current(table, key):
                return State(Kind.CURRENT)
            if reason := refusal(versions, table, key):
                raise CannotRun(reason)
            if not cell.exists:
                # What it names outside the lake may already be amiss.
                fingerprint(versions.outside(table, key))
                return State(Kind.UNBUILT)
            before = cell.facts.get("causes", {})
            changed = [cause for cause, value in versions.causes(table, key).items() if before.get(cause) != value]
        except UserError as error:
            return _hindered(error, cell.exists)
        return State(Kind.STALE, f"its {changed[0]} changed" if changed and cell.facts else "its build was cut short")

    def is_refused(self, table: Table) -> bool:
        """Whether a run would give nothing, whatever is stored."""
        versions = self.versions(table)
        try:
            keys = versions.asset_keys(table)
            return any(refusal(versions, table, key) for key in keys if not versions.is_current(table, key))
        except UserError as error:
            return isinstance(error, CannotRun)


def _current_cells(versions: Versions, table: Table) -> int:
    try:
        return sum(versions.is_current(table, key) for key in versions.asset_keys(table))
    except UserError:
        return 0


def _hindered(error: UserError, is_stored: bool) -> State:
    if isinstance(error, CannotRun):
        return State(Kind.STALE, f"it cannot run now, as {error}") if is_stored else State(Kind.REFUSED, str(error))
    return State(Kind.STALE if is_stored else Kind.UNBUILT, str(error))
