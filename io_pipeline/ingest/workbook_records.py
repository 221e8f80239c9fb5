"""Spreadsheets. A record's line is its row number in its sheet."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from io import BytesIO
from itertools import islice
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from io_pipeline.errors import UserError
from io_pipeline.ingest.dumps import Dump
from io_pipeline.ingest.records import LINE, MAX_TITLE_LINES, Chunk, first_rows, plain_name
from io_pipeline.lake.database import Database

_CHUNK_ROWS = 100_000
# A sheet keeps 15 digits. A longer number is written with an exponent, which marks it as rounded.
_LARGEST_EXACT = 1e15
_HALF_SECOND = timedelta(seconds=0.5)


class WorkbookRecords:
    """Every sheet that has a known header is read. The rows of the others count as no posts."""

    def __init__(self, dump: Dump, content: bytes, is_header: Callable[[list[str]], bool]) -> None:
        self.dump = dump
        try:
            workbook = CalamineWorkbook.from_filelike(BytesIO(content))
            sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
        except CalamineError as error:
            raise UserError(
                f"{dump} cannot be read as a workbook ({error}). Save it again, without a password."
            ) from None
        self._sheets = [sheet for sheet in sheets if sheet.height]
        tops = [
            [list(map(_as_text, row)) for row in islice(sheet.iter_rows(), MAX_TITLE_LINES)] for sheet in self._sheets
        ]
        if not tops:
            raise UserError(f"{dump} is empty.")
        self._headers = [next((row for row in top if is_header(row)), None) for top in tops]
        if not any(self._headers):
            # The fullest early row is the best thing to show in the error.
            self._headers[0] = max(tops[0], key=lambda row: sum(map(bool, row)))
        self.names, *others = filter(None, self._headers)
        if any(_name_set(header) != _name_set(self.names) for header in others):
            raise UserError(f"{dump} has sheets of posts with different columns. Save each as a file of its own.")

    def sample(self) -> list[dict[str, Any]]:
        return first_rows(self)

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        no_rows = pa.table({LINE: pa.array([], pa.int64())} | {name: pa.array([], pa.string()) for name in wanted})
        for sheet, header in zip(self._sheets, self._headers, strict=True):
            rows = ((number, row) for number, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row))
            if header is None:
                count = sum(1 for _ in rows)
                yield Chunk(no_rows, [count], non_posts=count)
                continue
            next(row for _, row in rows if list(map(_as_text, row)) == header)
            places = [list(map(plain_name, header)).index(plain_name(name)) for name in wanted]
            while batch := list(islice(rows, _CHUNK_ROWS)):
                columns = [[_as_text(row[place]) for _, row in batch] for place in places]
                yield Chunk(pa.table([[number for number, _ in batch], *columns], schema=no_rows.schema), [len(batch)])

    def parse(self, chunk: Chunk, shape: dict[str, Any], database: Database) -> Chunk:
        return chunk


def _name_set(header: list[str]) -> set[str]:
    return {plain_name(name) for name in header if name}


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell)
    if isinstance(cell, int | float):
        return f"{cell:.15g}" if abs(cell) < _LARGEST_EXACT else f"{cell:.14e}"
    # A time is stored as a part of a day, which may fall just short of its second.
    return str((cell + _HALF_SECOND).replace(microsecond=0) if isinstance(cell, datetime) else cell)
