"""Parquet files. A record's line is its row number."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from io_pipeline.ingest.dumps import Dump, naming_faults
from io_pipeline.ingest.records import LINE, Chunk, flattened
from io_pipeline.lake.database import Database

_CHUNK_ROWS = 100_000


class ParquetRecords:
    def __init__(self, dump: Dump, stream: IO[bytes]) -> None:
        self.dump = dump
        with naming_faults(dump):
            self._file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        self.names = flattened(self._file.schema_arrow.empty_table()).column_names

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        line = 1
        with naming_faults(self.dump):
            for batch in self._file.iter_batches(_CHUNK_ROWS, columns=wanted, use_threads=False):
                rows = pa.Table.from_batches([batch])
                yield Chunk(rows.append_column(LINE, pa.array(np.arange(line, line + len(rows)))), batch.num_rows)
                line += len(rows)

    def parse(self, chunk: Chunk, shape: dict[str, Any], database: Database) -> Chunk:
        rows = flattened(chunk.rows)
        return Chunk(pa.table([_readable(column) for column in rows.columns], names=rows.column_names), chunk.records)


def _readable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type):
        # Arrow stores instants in UTC, so dropping the zone leaves UTC.
        return column.cast(pa.timestamp(column.type.unit)).cast(pa.string())
    return column.cast(pa.string()) if pa.types.is_binary(column.type) else column
