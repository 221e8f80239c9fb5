"""All that a builder can see: what its table declares, and nothing else."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.code import code_fingerprint
from io_pipeline.lake.database import Database
from io_pipeline.lake.files import fingerprint
from io_pipeline.pipeline.declaration import Key, Table
from io_pipeline.pipeline.versions import LABELS, Versions, stored_version
from io_pipeline.settings import only

MEMOS = "memos"
# Any builder may read this. It can refuse to go on, but cannot change a result.
_LIMITS = ["coordination.max_pairs"]


class UndeclaredInput(LookupError):
    """A builder asked for something that its table does not declare, and so no fingerprint covers."""


class InputsChanged(Exception):
    """Another run replaced an input while it was being read."""


class Inputs:
    def __init__(self, versions: Versions, table: Table, key: Key, build: Callable[[Table, list[Key]], None]) -> None:
        self._versions = versions
        self._table = table
        self._key = key
        self._build = build
        self._declared = versions.input_keys(table, key)
        self._unbuilt = {read.table for read in table.reads if read.is_lazy}
        self.names = list(key.campaigns)
        self.month = key.month
        self.code = table.code
        self.outside = versions.outside(table, key)
        self.settings = only(versions.lake.settings, [*table.own_settings, *_LIMITS])
        # For what is derived from declared inputs and is slow to make again.
        self.cache_folder = versions.lake.home.cache
        # Shared by the cells that are built together, for inputs that they would each load.
        self.loaded: dict[Any, Any] = {}

    @property
    def campaigns(self) -> dict[str, Campaign]:
        """The cell's own and any others that it reads, in order of precedence."""
        if not self._table.uses_labels:
            raise UndeclaredInput(f"{self._table.name} does not declare that it uses labels.")
        lake = self._versions.lake
        return {name: lake.campaigns[name] for name in self._versions.campaigns_read(self._table, self._key)}

    def with_role(self, role: str, names: Iterable[str] | None = None) -> list[str]:
        """Of the given campaigns, or else of the cell's own."""
        return [name for name in (self.names if names is None else names) if self.campaigns[name].role == role]

    def in_precedence(self, campaigns: Iterable[str]) -> list[str]:
        return list(self._versions.in_precedence(campaigns))

    def keys(
        self, table: Table, campaigns: Iterable[str] | None = None, months: Sequence[str] | None = None
    ) -> list[Key]:
        """The declared cells of an input: all of them, or those of some campaigns and months."""
        if table not in self._declared:
            raise UndeclaredInput(f"{self._table.name} does not declare the input {table.name}.")
        declared = self._declared[table]
        if campaigns is None:
            return [key for key in declared if months is None or key.month in months]
        keys = self._versions.keys(table, campaigns, months)
        if not set(keys) <= set(declared):
            raise UndeclaredInput(f"{self._table.name} does not declare all of these cells of {table.name}: {keys}")
        return keys

    def cells(
        self, table: Table, campaigns: Iterable[str] | None = None, months: Sequence[str] | None = None
    ) -> list[Cell]:
        keys = self.keys(table, campaigns, months)
        if table in self._unbuilt:
            self._build(table, self._declared[table])
            self._unbuilt.discard(table)
        return [self._versions.cell(table, key) for key in keys]

    def cell(self, table: Table, campaigns: Iterable[str] | None = None) -> Cell:
        """Of an input that has just one."""
        [cell] = self.cells(table, campaigns)
        return cell

    def files(
        self, table: Table, campaigns: Iterable[str] | None = None, months: Sequence[str] | None = None
    ) -> list[Path]:
        return [cell.path for cell in self.cells(table, campaigns, months)]

    def version(self, table: Table, campaigns: Iterable[str] | None = None, months: Sequence[str] | None = None) -> str:
        return fingerprint(self._versions.versions_of(table, self.keys(table, campaigns, months)))

    def version_of(self, campaigns: Sequence[str]) -> str:
        """Of all that it declares about these campaigns: their cells and labels, and its settings."""
        own = {
            table: [key for key in keys if set(key.campaigns) <= set(campaigns)]
            for table, keys in self._declared.items()
        }
        labels = [self.campaigns[name].model_dump(include=LABELS) for name in campaigns]
        settings = [self.setting(name) for name in self._table.own_settings]
        return fingerprint([self._versions.versions_of(table, keys) for table, keys in own.items()], labels, settings)

    def setting(self, name: str) -> Any:
        """By its name, SECTION.KEY."""
        return attrgetter(name)(self.settings)

    def last_built(self) -> Cell | None:
        """The cell that is being replaced, if it is whole. Only what is meant to depend on history may read it."""
        cell = self._versions.cell(self._table, self._key)
        return cell if cell.facts and not cell.is_damaged else None

    def connect(self) -> Database:
        return self._versions.lake.connect()

    def memo(self, step: Any, build: Callable[[Path], Facts], campaigns: Sequence[str]) -> Cell:
        """Keeps a step's result where the data, and not the declaration, decide which steps there are.

        `step` holds all that the result depends on but code, and `campaigns` are those whose data it is made from.
        """
        name = fingerprint(step, sorted(campaigns), code_fingerprint(build.__module__))

        def write(target: Path) -> Facts:
            facts = build(target)
            self.require_unchanged()
            return {**facts, "campaigns": list(campaigns)}

        cell = self._versions.lake.cell(MEMOS, step=name)
        cell.refresh(name, write)
        return cell

    def require_unchanged(self) -> None:
        """A builder reads files, and by then another run may have replaced those that its fingerprint stands for."""
        versions = self._versions
        for table, keys in self._declared.items():
            for key in keys if table not in self._unbuilt else ():
                facts = versions.cell(table, key).facts
                stored = stored_version(facts) if table.written_by else facts.get("fingerprint")
                if stored != (versions.version if table.written_by else versions.fingerprint)(table, key):
                    raise InputsChanged
