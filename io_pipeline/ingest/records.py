"""What the CSV, JSON and Parquet readers have in common."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import pyarrow as pa

from io_pipeline.lake.database import Database

# Apart from any name that a user's file could give a column.
LINE = "\x1fline"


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
    records: int
    rejects: list[Reject] = field(default_factory=list)


class Records(Protocol):
    names: list[str]

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        """Read on, in the calling thread."""

    def parse(self, chunk: Chunk, shape: dict[str, Any], database: Database) -> Chunk:
        """Finish taking a chunk apart. Several threads do this at once."""


def plain_name(name: str) -> str:
    """`Account ID ` and `account_id` are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().strip('"').lower())


def flattened(table: pa.Table) -> pa.Table:
    """Nested fields as columns with dotted names."""
    while any(pa.types.is_struct(column.type) for column in table.schema):
        table = table.flatten()
    return table
