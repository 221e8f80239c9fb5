"""Deletes cells that no longer belong: those of a removed campaign, a month that is gone or a study that cannot run."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import Cell
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.builder import Builder
from io_pipeline.pipeline.catalog import TABLES
from io_pipeline.pipeline.declaration import Study, Table
from io_pipeline.pipeline.inputs import MEMOS
from io_pipeline.pipeline.states import States
from io_pipeline.pipeline.versions import Versions


def _folder_pattern(table: Table) -> str:
    return "/".join(f"{name}=*" for name in table.partitioning.cells)


def delete_leftovers(lake: Lake) -> None:
    """Cells that a build from scratch would not have. Those of an unregistered campaign wait for `remove`."""
    versions = Versions(lake)
    for table in TABLES.values():
        if table.written_by or not table.partitioning.cells or not (table.is_by_campaign or table.is_view):
            continue
        wanted = set()
        with suppress(CannotRun):
            wanted = {versions.cell(table, key) for key in versions.asset_keys(table)}
        for cell in set(lake.cells(table.name, _folder_pattern(table))) - wanted:
            owner = cell.folder.relative_to(lake.home.lake).parts[1].removeprefix("campaign=")
            if owner in lake.campaigns or not table.is_by_campaign:
                cell.delete()
    for folder in lake.home.lake.glob("*/*=*"):
        if not _is_declared(folder):
            Cell(lake.home, folder).delete()


def _is_declared(folder: Path) -> bool:
    """Whether a folder directly inside a table's is one that today's declarations would write."""
    if not (table := TABLES.get(folder.parent.name)):
        return folder.parent.name in (MEMOS, "metrics")
    return folder.name.partition("=")[0] in (["campaign"] if table.is_by_campaign else ["scope", "month"])


def withdraw_refused(lake: Lake, tables: Iterable[Table]) -> None:
    """Take out of `metrics` a result that its own settings could no longer give. MLflow keeps it."""
    states = States(Lake(lake.home))
    for study in tables:
        if isinstance(study, Study) and states.stored(study).exists and states.is_refused(study):
            states.stored(study).clear()


def has_cells(lake: Lake, name: str) -> bool:
    return any(folder.name == f"campaign={name}" for folder in lake.home.lake.glob("*/campaign=*"))


def _shared_cells(lake: Lake, name: str) -> list[Cell]:
    """Those of several campaigns that may hold this one's posts or accounts. A study's figures hold neither."""
    shared = [table for table in TABLES.values() if not (table.is_by_campaign or isinstance(table, Study))]
    folders = {
        file.parent for one in [MEMOS, *(table.name for table in shared)] for file in lake.cell(one).folder.rglob("*.*")
    }
    cells = [Cell(lake.home, folder) for folder in sorted(folders)]
    return [cell for cell in cells if name in cell.facts.get("campaigns", [name])]


def built_views(lake: Lake) -> list[Table]:
    return [
        table for table in TABLES.values() if table.is_view and any(lake.cell(table.name).folder.rglob("*.parquet"))
    ]


def delete_campaign(lake: Lake, name: str) -> int:
    """Returns the number of files deleted."""
    deleted = 0
    for cell in _shared_cells(lake, name):
        deleted += cell.clear()
    for table in TABLES:
        cell = lake.cell(table, campaign=name)
        with cell.lock():
            deleted += len(list(cell.folder.rglob("*.parquet")))
            cell.delete()
    delete_leftovers(lake)
    return deleted


def restore_views(lake: Lake, name: str, views: list[Table]) -> None:
    """After a campaign's deletion, count the pairs of the others again."""
    builder = Builder(lake)
    for table in views:
        with suppress(CannotRun):
            keys = builder.versions.asset_keys(table)
            if not table.is_by_campaign:
                builder.build(table, keys)
                continue
            # Another campaign's rows stay until the next run, but not what they say of this one. No model is fitted.
            for key in keys:
                if name in builder.versions.cell(table, key).facts.get("campaigns", [name]):
                    builder.rewrite(table, key)
