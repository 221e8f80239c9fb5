"""Runs the files in sql/ on in-memory DuckDB connections. Values reach SQL only as bound parameters."""

import glob
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries sql/ inside the package; a checkout has it at the top level.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


@cache
def sql_text(name: str) -> str:
    return (SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8").rstrip().removesuffix(";")


class Database:
    """One connection. Its views and variables are its own; macros and the memory limit are shared."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self.connection, self._scratch = connection, scratch
        self._held: list[str] = []
        self.keeps: object = None
        connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")

    @classmethod
    def open(cls, memory_limit: str, scratch: Path) -> Self:
        config: dict[str, Any] = {
            "memory_limit": memory_limit,
            "temp_directory": str(scratch / f"spill-{uuid.uuid4().hex}"),
            "autoinstall_known_extensions": False,
            "enable_external_file_cache": False,
        }
        database = cls(duckdb.connect(config=config), scratch)
        database.run("schema")
        for path in sorted(SQL_FOLDER.glob("macros/*.sql")):
            database.run(f"macros/{path.stem}")
        return database

    def session(self) -> "Database":
        return Database(self.connection.cursor(), self._scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        for link in self._held:
            with suppress(FileNotFoundError):
                os.unlink(link)  # noqa: PTH108

    def _hold(self, file: Path) -> str:
        """DuckDB opens a file anew for each scan. A second name for it keeps what another run replaces or deletes."""
        link = f"{self._scratch}/{uuid.uuid4().hex}.parquet"
        try:
            os.link(file, link)
        except OSError:
            # The scratch folder is on another file system, or this one has no links.
            return str(file)
        self._held.append(link)
        return link

    def run(self, name: str, **parameters: Any) -> duckdb.DuckDBPyConnection:
        return self.connection.execute(sql_text(name), parameters)

    def arrow(self, name: str, **parameters: Any) -> "pa.Table":
        return self.connection.sql(sql_text(name), params=parameters or None).to_arrow_table()

    def frame(self, name: str, **parameters: Any) -> "pd.DataFrame":
        return self.run(name, **parameters).df()

    def schema(self, table: str) -> "pa.Schema":
        """Of a table in schema.sql."""
        return self.connection.sql(f"from memory.main.{table}").to_arrow_table().schema

    def rows(self, name: str, **parameters: Any) -> list[dict[str, Any]]:
        result = self.run(name, **parameters)
        columns = [column[0] for column in result.description]
        return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]

    def row(self, name: str, **parameters: Any) -> dict[str, Any]:
        return self.rows(name, **parameters)[0]

    def write(
        self, name: str, target: Path, partition_by: str = "", options: str = "format parquet", **parameters: Any
    ) -> int:
        """Write a query's rows and return their number."""
        layout = f"partition_by ({partition_by})" if partition_by else "use_tmp_file false"
        statement = f"copy ({sql_text(name)}\n) to $target ({options}, {layout})"
        return int(self.connection.execute(statement, {**parameters, "target": str(target)}).fetchall()[0][0])

    def view(self, name: str, alias: str | None = None) -> None:
        """Make a query available under `alias`, by default its file's name."""
        self.connection.execute(f"create or replace temp view {alias or Path(name).name} as {sql_text(name)}")

    def table(self, name: str, alias: str | None = None, **parameters: Any) -> None:
        """Like `view`, for rows that are read more than once."""
        statement = f"create or replace temp table {alias or Path(name).name} as {sql_text(name)}"
        self.connection.execute(statement, parameters)

    def bind(self, **variables: Any) -> None:
        """Set values for `getvariable`: a view cannot take parameters."""
        for variable, value in variables.items():
            self.connection.execute(f"set variable {variable} = ?", [value])

    def register(self, alias: str, rows: "pa.Table | pd.DataFrame") -> None:
        self.connection.register(alias, rows)

    def attach(self, alias: str, files: Iterable[Path], like: str | None = None, by_name: bool = False) -> None:
        """Read Parquet files as `alias`. With no files, that is the table in schema.sql named `alias` or `like`."""
        # DuckDB reads every path as a glob.
        patterns = [glob.escape(self._hold(file)) for file in files]
        self.connection.execute(f"drop view if exists temp.{alias}")
        if patterns:
            self.bind(**{f"{alias}_files": patterns})
            self.connection.execute(
                f"create temp view {alias} as "
                f"from read_parquet(getvariable('{alias}_files'), hive_partitioning = false, union_by_name = {by_name})"
            )
        elif like:
            self.connection.execute(f"create temp view {alias} as from memory.main.{like}")

    def union(self, alias: str, *parts: str) -> None:
        self.connection.execute(f"create temp view {alias} as from {' union all by name from '.join(parts)}")
