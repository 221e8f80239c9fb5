"""`io-pipeline sql`."""

import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from io_pipeline.errors import UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.spreadsheets import without_formulas
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.notices import warn_of


def main(query: str, spreadsheet: bool) -> None:
    lake = Lake(Home.locate())
    warn_of(lake, query)
    try:
        with open_views(lake) as database, _ended_by_ctrl_c(database.connection):
            rows = database.connection.sql(query)
            if rows is None:
                return
            if sys.stdout.isatty():
                rows.show(max_width=shutil.get_terminal_size().columns)
            else:
                _print_csv(without_formulas(rows) if spreadsheet else rows)
    except duckdb.Error as error:
        raise UserError(str(error).partition("\n\nLINE")[0]) from None


@contextmanager
def _ended_by_ctrl_c(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Left to itself, DuckDB first lets its threads finish their part of the query, which can take for ever."""

    def interrupt(*_: object) -> None:
        connection.interrupt()
        raise KeyboardInterrupt

    earlier = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


def _print_csv(rows: duckdb.DuckDBPyRelation) -> None:
    # Through a file, so that a query that fails halfway prints no rows.
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        rows.write_csv(str(path), header=True)
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
