"""A home opened with its settings and campaigns: what every step reads from and writes to."""

from collections.abc import Iterable
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.lake.campaigns import Campaign, read_campaigns
from io_pipeline.lake.cells import DATA_NAME, Cell
from io_pipeline.lake.database import Database
from io_pipeline.lake.engine import shared_engine
from io_pipeline.lake.files import read_yaml
from io_pipeline.lake.home import Home
from io_pipeline.settings import Overrides, parse_settings


class Lake:
    def __init__(self, home: Home, overrides: Overrides | None = None) -> None:
        self.home = home
        self.overrides = overrides or {}
        self.settings = parse_settings(read_yaml(home.settings_file), self.overrides)
        self.campaigns = read_campaigns(home)
        self.engine = shared_engine(home, self.settings.lake.memory_limit)

    def campaign(self, name: str) -> Campaign:
        if name not in self.campaigns:
            known = ", ".join(sorted(self.campaigns)) or "none"
            raise UserError(f"There is no campaign named {name!r} (registered: {known}).")
        return self.campaigns[name]

    def connect(self) -> Database:
        """A new connection, for one thread."""
        return self.engine.connect()

    def cell(self, table: str, **keys: str) -> Cell:
        folder = self.home.lake.joinpath(table, *(f"{key}={value}" for key, value in keys.items()))
        return Cell(self.home, folder)

    def keys(self, table: str, key: str, **within: str) -> list[str]:
        """The values of `key` for which a cell exists."""
        files = self.cell(table, **within).folder.glob(f"{key}=*/{DATA_NAME}")
        return sorted(file.parent.name.partition("=")[2] for file in files)

    def months(self, campaign: str) -> list[str]:
        """The months in which a campaign has posts."""
        return self.keys("posts", "month", campaign=campaign)

    def files(self, table: str, campaigns: Iterable[str], months: Iterable[str] | None = None) -> list[Path]:
        """The existing files of a table that is partitioned by campaign."""
        folders = [self.cell(table, campaign=campaign).folder for campaign in campaigns]
        if months is None:
            return [file for folder in folders for file in sorted(folder.glob(f"*/{DATA_NAME}"))]
        files = (folder / f"month={month}" / DATA_NAME for month in months for folder in folders)
        return [file for file in files if file.exists()]
