"""What the CSV, JSON, Parquet and workbook readers have in common."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from io_pipeline.lake.database import Database

# Apart from any name that a user's file could give a column.
LINE = "\x1fline"
MAX_TITLE_LINES = 30
SAMPLED_RECORDS = 500
# As in the macro file_of.
_LINE_BITS = 40


def line_in_batch(file: int, line: int) -> int:
    return file << _LINE_BITS | line


def file_and_line(line: int) -> tuple[int, int]:
    return divmod(line, 1 << _LINE_BITS)


@dataclass(frozen=True)
class Reject:
    line: int
    reason: str
    # A quote that is never closed makes one record of many rows.
    rows: int = 1


@dataclass
class Chunk:
    """Consecutive records with their line numbers, and those that could not be taken apart."""

    rows: pa.Table
    # Counted as they are cut from the file, before any is parsed or judged. Blank ones do not count.
    records_by_file: list[int]
    rejects: list[Reject] = field(default_factory=list)
    # Records that were passed over unread.
    non_posts: int = 0


class Records(Protocol):
    names: list[str]

    def sample(self) -> list[Any]:
        """The first records, as Python values. This uses the reader up."""

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        """Read on, in the calling thread."""

    def parse(self, chunk: Chunk, shape: dict[str, Any], database: Database) -> Chunk:
        """Finish taking a chunk apart. Several threads do this at once."""


@lru_cache(maxsize=2**12)
def plain_name(name: str) -> str:
    """`Account ID ` and `account_id` are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().strip('"').lower())


def first_rows(records: Records) -> list[dict[str, Any]]:
    """The sample of a table."""
    tables = (chunk.rows for chunk in records.chunks(list(dict.fromkeys(records.names))) if len(chunk.rows))
    return next((table[:SAMPLED_RECORDS].drop_columns(LINE).to_pylist() for table in tables), [])


def dotted_values(record: Any, depth: int = 4) -> dict[str, Any]:
    """Each field by its dotted name. A path through a list gives a list."""
    values: dict[str, Any] = {}
    if isinstance(record, list):
        for item in record[:20]:
            for name, value in dotted_values(item, depth).items():
                values.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    elif isinstance(record, dict) and depth:
        for key, value in record.items():
            values[key] = value
            if isinstance(value, dict | list):
                values |= {f"{key}.{name}": inner for name, inner in dotted_values(value, depth - 1).items()}
    return values


def is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind)


def flattened(table: pa.Table) -> list[tuple[str, pa.ChunkedArray]]:
    """Nested fields as columns with dotted names. A field of a list's items is a list."""
    return [
        field for name, column in zip(table.column_names, table.columns, strict=True) for field in _fields(name, column)
    ]


def _fields(name: str, column: pa.ChunkedArray) -> Iterator[tuple[str, pa.ChunkedArray]]:
    if pa.types.is_struct(column.type):
        for inner, values in zip(column.type, column.flatten(), strict=True):
            yield from _fields(f"{name}.{inner.name}", values)
        return
    yield name, column
    if is_list(column.type) and pa.types.is_struct(column.type.value_type):
        for path, values in _fields(name, pc.list_flatten(column)):
            offsets = _list_offsets(column)
            if is_list(values.type):
                offsets = _list_offsets(values)[offsets]
                values = pc.list_flatten(values)
            yield path, pa.chunked_array([pa.LargeListArray.from_arrays(offsets, values.combine_chunks())])


def _list_offsets(lists: pa.ChunkedArray) -> np.ndarray:
    return np.append(0, np.cumsum(pc.list_value_length(lists).fill_null(0), dtype=np.int64))
