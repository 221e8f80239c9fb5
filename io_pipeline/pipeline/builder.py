"""Builds the cells that are missing, stale or damaged, each after its inputs."""

import json
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.files import read_json, write_text
from io_pipeline.lake.lake import Lake
from io_pipeline.parallel import ordered_map
from io_pipeline.pipeline.declaration import Key, Study, Table
from io_pipeline.pipeline.inputs import Inputs, InputsChanged
from io_pipeline.pipeline.versions import Versions
from io_pipeline.progress import track

_REFUSAL_NAME = "_refusal.json"
# Another run can change a cell's inputs while it is built. Two that keep undoing each other must still end.
_MAX_ATTEMPTS = 5


def refusal(versions: Versions, table: Table, key: Key) -> str | None:
    """Why the cell could not be built, if it was tried with the inputs that it has now."""
    noted = read_json(versions.cell(table, key).folder / _REFUSAL_NAME)
    return noted["reason"] if noted and noted["fingerprint"] == versions.fingerprint(table, key) else None


class Builder:
    """It reads dumps only when asked for the table that does. Any other table starts from the stored posts."""

    def __init__(self, lake: Lake, dagster_run_id: str = "") -> None:
        self.lake = lake
        self.dagster_run_id = dagster_run_id
        self.versions = Versions(lake)
        # The tables in which it has written a cell.
        self.written: set[Table] = set()

    def build(self, table: Table, keys: list[Key]) -> None:
        if table.written_by:
            table, keys = table.written_by, list(dict.fromkeys(Key(key.campaigns) for key in keys))
        if all(self.versions.is_current(table, key) for key in keys):
            return
        for _ in range(_MAX_ATTEMPTS):
            with suppress(InputsChanged):
                self._build(table, keys)
                built_from = [self.versions.causes(table, key) for key in keys]
                self.versions = Versions(self.lake)
                if built_from == [self.versions.causes(table, key) for key in keys]:
                    return
            self.versions = Versions(self.lake)
        raise UserError(
            f"The inputs of {table.name} keep changing. Run again when other runs, and the dumps, are at rest."
        )

    def rewrite(self, table: Table, key: Key) -> None:
        """From its inputs as they are stored, stale or not, so it counts as stale itself."""
        versions = self.versions
        sources = [
            versions.cell(source, one) for source, keys in versions.input_keys(table, key).items() for one in keys
        ]
        if all(cell.facts for cell in sources):
            cell = versions.cell(table, key)
            kept = {"overrides": cell.facts.get("overrides", {})}
            cell.refresh(
                uuid.uuid4().hex, lambda target: table.build(Inputs(versions, table, key, self._build), target) | kept
            )

    def inputs(self, table: Table, key: Key) -> Inputs:
        """What the cell's builder would be given."""
        self._build_inputs(table, [key])
        return Inputs(self.versions, table, key, self._build)

    def _build(self, table: Table, keys: list[Key]) -> None:
        if table.written_by or not (stale := [key for key in keys if not self.versions.is_current(table, key)]):
            return
        try:
            self._build_inputs(table, stale)
            cells = partial(self._build_cell, table, {})
            built = ordered_map(cells, stale, table.workers) if table.workers > 1 else map(cells, stale)
            list(track(built, table.name, total=len(stale), unit=" cells") if len(stale) > 1 else built)
        except CannotRun as reason:
            for key in stale:
                noted = {"fingerprint": self.versions.fingerprint(table, key), "reason": str(reason)}
                write_text(self.versions.cell(table, key).folder / _REFUSAL_NAME, json.dumps(noted))
            raise
        if table.has_content_digest:
            self.versions = Versions(self.lake)

    def _build_inputs(self, table: Table, keys: list[Key]) -> None:
        for source in dict.fromkeys(read.table for read in table.reads if not read.is_lazy):
            needed = (one for key in keys for one in self.versions.input_keys(table, key)[source])
            self._build(source, list(dict.fromkeys(needed)))

    def _build_cell(self, table: Table, loaded: dict[Any, Any], key: Key) -> None:
        versions = self.versions
        if reason := refusal(versions, table, key):
            raise CannotRun(reason)
        inputs = Inputs(versions, table, key, self._build)
        inputs.loaded = loaded

        def write(target: Path) -> Facts:
            self.written.add(table)
            try:
                facts = (
                    self._publish(table, key, inputs, target)
                    if isinstance(table, Study)
                    else table.build(inputs, target)
                )
            except Exception:
                # A file that vanished under the builder is no fault of its own.
                inputs.require_unchanged()
                raise
            inputs.require_unchanged()
            return {**facts, **self._provenance(versions, table, key)}

        versions.cell(table, key).refresh(versions.fingerprint(table, key), write)

    def _publish(self, study: Study, key: Key, inputs: Inputs, target: Path) -> Facts:
        from io_pipeline.pipeline.publishing import publish

        return publish(self.versions, study, key, inputs, target, self.dagster_run_id)

    def _provenance(self, versions: Versions, table: Table, key: Key) -> Facts:
        sources = [one for keys in versions.input_keys(table, key).values() for one in keys] or [key]
        return {
            "built_at": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
            "causes": versions.causes(table, key),
            "campaigns": sorted({name for source in sources for name in source.campaigns}),
            "overrides": self.lake.overrides_of(table.all_settings),
        }
