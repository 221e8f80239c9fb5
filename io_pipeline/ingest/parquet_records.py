"""Parquet files. A record's line is its row number."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from io_pipeline.ingest.dumps import Dump, naming_faults
from io_pipeline.ingest.records import LINE, SAMPLED_RECORDS, Chunk, flattened
from io_pipeline.lake.database import Database

_CHUNK_ROWS = 100_000


class ParquetRecords:
    def __init__(self, dump: Dump, stream: IO[bytes]) -> None:
        self.dump = dump
        with naming_faults(dump):
            self._file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        self.names = [name for name, _ in flattened(self._file.schema_arrow.empty_table())]

    def sample(self) -> list[Any]:
        with naming_faults(self.dump):
            return next((batch.to_pylist() for batch in self._file.iter_batches(SAMPLED_RECORDS)), [])

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        line = 1
        outermost = [
            root for root in self._file.schema_arrow.names if any(f"{name}.".startswith(f"{root}.") for name in wanted)
        ]
        with naming_faults(self.dump):
            for batch in self._file.iter_batches(_CHUNK_ROWS, columns=outermost, use_threads=False):
                rows = pa.Table.from_batches([batch])
                yield Chunk(rows.append_column(LINE, pa.array(np.arange(line, line + len(rows)))), [batch.num_rows])
                line += len(rows)

    def parse(self, chunk: Chunk, shape: dict[str, Any], database: Database) -> Chunk:
        names, columns = zip(*flattened(chunk.rows), strict=True)
        return Chunk(pa.table(list(map(_readable, columns)), names=names), chunk.records_by_file)


def _readable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type):
        # Arrow stores instants in UTC, so dropping the zone leaves UTC.
        return column.cast(pa.timestamp(column.type.unit)).cast(pa.string())
    return column.cast(pa.string()) if pa.types.is_binary(column.type) else column
