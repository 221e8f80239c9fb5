"""A home opened with its settings and campaigns: what every step reads from and writes to."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from io_pipeline.errors import UserError
from io_pipeline.lake.campaigns import Campaign, read_campaigns
from io_pipeline.lake.cells import Cell
from io_pipeline.lake.database import Database
from io_pipeline.lake.engine import shared_engine
from io_pipeline.lake.files import read_yaml
from io_pipeline.lake.home import Home
from io_pipeline.settings import Overrides, Settings, parse_settings


class Lake:
    def __init__(self, home: Home, overrides: Overrides | None = None) -> None:
        self.home = home
        self.overrides = overrides or {}
        self._saved = read_yaml(home.settings_file)
        self.settings = parse_settings(self._saved, self.overrides)
        self.campaigns = read_campaigns(home)
        self.engine = shared_engine(home, self.settings.lake.memory_limit)

    def campaign(self, name: str) -> Campaign:
        if name not in self.campaigns:
            known = ", ".join(sorted(self.campaigns)) or "none"
            raise UserError(f"There is no campaign named {name!r} (registered: {known}).")
        return self.campaigns[name]

    def named_file(self, setting: str) -> Path | None:
        """The file that a setting names, if it names one."""
        name = self.setting(setting)
        path = self.home.root / Path(name).expanduser() if name else None
        if path and not path.is_file():
            raise UserError(f"{setting} names {path}, which is not a file.")
        return path

    def setting(self, name: str) -> Any:
        """By its name, SECTION.KEY."""
        section, _, key = name.partition(".")
        return getattr(getattr(self.settings, section), key)

    def overrides_of(self, names: Iterable[str]) -> Overrides:
        """Those of the named settings that this run changes."""
        changed: Overrides = {}
        for name in names if self.overrides else ():
            section, _, key = name.partition(".")
            if self.setting(name) != getattr(getattr(self._saved_settings, section), key):
                changed.setdefault(section, {})[key] = self.overrides[section][key]
        return changed

    @cached_property
    def _saved_settings(self) -> Settings:
        return parse_settings(self._saved)

    def connect(self) -> Database:
        """A new connection, for one thread."""
        return self.engine.connect()

    def cell(self, table: str, **keys: str) -> Cell:
        folder = self.home.lake.joinpath(table, *(f"{key}={value}" for key, value in keys.items()))
        return Cell(self.home, folder)

    def cells(self, table: str, pattern: str, **within: str) -> list[Cell]:
        """The cells that exist in folders whose names match the pattern."""
        cells = (Cell(self.home, folder) for folder in sorted(self.cell(table, **within).folder.glob(pattern)))
        return [cell for cell in cells if cell.exists]

    def months(self, campaign: str) -> list[str]:
        """The months in which a campaign has posts."""
        return [cell.folder.name.partition("=")[2] for cell in self.cells("posts", "month=*", campaign=campaign)]
