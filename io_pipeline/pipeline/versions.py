"""Where each cell belongs, and the fingerprint that it would have if it were built now."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import Key, Study, Table

LABELS = {"name", "role", "operation", "released", "simulated"}


def stored_version(facts: Facts) -> str:
    return str(facts.get("content") or facts.get("fingerprint"))


def study_cell(lake: Lake, study: Study) -> Cell:
    return lake.cell("metrics", study=study.experiment, target=study.target)


class Versions:
    """A snapshot: it remembers what it has seen of the lake. Fingerprints start from the stored posts."""

    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self.months = cache(lake.months)
        self.input_keys = cache(self._input_keys)
        self.outside = cache(self._outside)
        self.causes = cache(self._causes)
        self.version = cache(self._version)
        self.cell = cache(self._cell)
        self._campaigns_read = cache(self._find_campaigns_read)

    def in_precedence(self, campaigns: Iterable[str]) -> tuple[str, ...]:
        chosen = {self.lake.campaign(name).name for name in campaigns}
        return tuple(name for name in self.lake.campaigns if name in chosen)

    def keys(self, table: Table, campaigns: Iterable[str], months: Sequence[str] | None = None) -> list[Key]:
        """The table's cells for these campaigns and months. A month without posts has none."""
        names = self.in_precedence(campaigns)
        groups = [(name,) for name in names] if table.is_by_campaign else [names]
        if "source" in table.partitioning.cells:
            found = [(name, cell) for name in names for cell in self.lake.cells(table.name, "source=*", campaign=name)]
            return [Key((name,), source=cell.folder.name.partition("=")[2]) for name, cell in found]
        if not table.is_by_month:
            return [Key(group) for group in groups]
        keys = []
        for group in groups:
            held = {month for name in group for month in self.months(name)}
            keys += [Key(group, month) for month in sorted(held if months is None else held.intersection(months))]
        return keys

    def asset_keys(self, table: Table) -> list[Key]:
        """The cells that the table's asset stands for. Raises CannotRun where the campaigns allow none."""
        return self.keys(table, table.campaigns(self.lake), table.months(self.lake) if table.months else None)

    def campaigns_read(self, table: Table, key: Key) -> tuple[str, ...]:
        """Its own, and any others that it or its inputs read."""
        return self._campaigns_read(table, key.campaigns)

    def _find_campaigns_read(self, table: Table, campaigns: tuple[str, ...]) -> tuple[str, ...]:
        key = Key(campaigns)
        found = set(campaigns)
        for read in table.reads:
            if read.when(self.lake, key):
                found.update(self._campaigns_read(read.table, self.in_precedence(read.campaigns(self.lake, key))))
        return self.in_precedence(found)

    def _input_keys(self, table: Table, key: Key) -> dict[Table, list[Key]]:
        found: dict[Table, list[Key]] = {}
        for read in table.reads:
            is_read = read.when(self.lake, key)
            keys = self.keys(read.table, read.campaigns(self.lake, key), read.months(self.lake, key)) if is_read else []
            found[read.table] = list(dict.fromkeys([*found.get(read.table, []), *keys]))
        return found

    def _outside(self, table: Table, key: Key) -> Any:
        return table.outside(self.lake, key)

    def _causes(self, table: Table, key: Key) -> dict[str, str]:
        """The parts of its fingerprint."""
        inputs = [self.versions_of(source, keys) for source, keys in self.input_keys(table, key).items()]
        labelled = self.campaigns_read(table, key) if table.uses_labels else ()
        return {
            "code": table.code,
            "settings": fingerprint([self.lake.setting(name) for name in table.own_settings]),
            "files or options": fingerprint(self.outside(table, key)),
            "labels": fingerprint([self.lake.campaigns[name].model_dump(include=LABELS) for name in labelled]),
            "inputs": fingerprint(inputs),
        }

    def fingerprint(self, table: Table, key: Key) -> str:
        return fingerprint(self.causes(table, key))

    def versions_of(self, table: Table, keys: Iterable[Key]) -> list[Any]:
        # A cell of several campaigns is the same whichever others, with nothing in it, were asked for.
        return [(key.campaigns * table.is_by_campaign, key.month, self.version(table, key)) for key in keys]

    def _version(self, table: Table, key: Key) -> str:
        """What the cell's readers know it by."""
        if table.written_by or (table.has_content_digest and self.is_current(table, key)):
            return stored_version(self.cell(table, key).facts)
        return self.fingerprint(table, key)

    def is_current(self, table: Table, key: Key) -> bool:
        if table.written_by:
            return self.is_current(table.written_by, Key(key.campaigns))
        cell = self.cell(table, key)
        return cell.exists and cell.is_current(self.fingerprint(table, key))

    def _cell(self, table: Table, key: Key) -> Cell:
        if isinstance(table, Study):
            return study_cell(self.lake, table)
        values = {"campaign": "".join(key.campaigns), "month": key.month, "source": key.source}
        folders = {name: values[name] for name in table.partitioning.cells}
        if table.is_by_campaign or (table.is_view and self._is_in_view(table, key)):
            return self.lake.cell(table.name, **folders)
        # Other campaigns and other settings have folders of their own, so that their results live side by side.
        scope = fingerprint(sorted(key.campaigns), [self.lake.setting(name) for name in table.all_settings])
        return self.lake.cell(table.name, scope=scope, **folders)

    def _is_in_view(self, table: Table, key: Key) -> bool:
        """Whether the cell of all campaigns is the same, as it is where the others have nothing to add."""
        everything = key._replace(campaigns=tuple(self.lake.campaigns))
        return key == everything or self.causes(table, key) == self.causes(table, everything)
