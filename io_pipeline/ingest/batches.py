"""Some tools write a file for each thread or page. Planning the queries takes longer than reading one, so they go together."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from io_pipeline.ingest.dumps import BLOCK_BYTES, Dump
from io_pipeline.ingest.records import Chunk, Reject, line_in_batch
from io_pipeline.ingest.sources import JSON_SUFFIXES, Source, open_source
from io_pipeline.lake.campaigns import Campaign


@dataclass
class Batch:
    """Consecutive dumps that are read alike, with their records. Without a `source`, one dump that is still unread."""

    first_number: int
    dumps: list[Dump]
    source: Source | None = None
    # Each with the place of its dump.
    parts: list[tuple[int, Chunk]] = field(default_factory=list)
    size: int = 0

    def read(self, source: Source) -> None:
        for chunk in source.chunks():
            self.parts.append((len(self.dumps), chunk))
            self.size += chunk.rows.nbytes
        self.dumps.append(source.dump)

    def chunk(self) -> Chunk:
        tables = []
        rejects = []
        records = [0] * len(self.dumps)
        for place, part in self.parts:
            tables.append(part.rows.set_column(0, "line", pc.add(part.rows["line"], line_in_batch(place, 0))))
            rejects += [Reject(line_in_batch(place, one.line), one.reason, one.rows) for one in part.rejects]
            records[place] += part.records_by_file[0]
        return Chunk(pa.concat_tables(tables).combine_chunks(), records, rejects)

    def one_by_one(self) -> list["Batch"]:
        return [Batch(number, [dump]) for number, dump in enumerate(self.dumps, self.first_number)]


def in_batches(dumps: list[Dump], campaign: Campaign, first_number: int) -> Iterator[Batch]:
    batch = None
    for number, dump in enumerate(dumps, first_number):
        if dump.suffix in JSON_SUFFIXES and len(dumps) > 1:
            with open_source(dump, campaign) as source:
                if source.can_join_a_batch:
                    if batch and not (source.reads_like(batch.source) and batch.size < BLOCK_BYTES):
                        yield batch
                        batch = None
                    batch = batch or Batch(number, [], source)
                    batch.read(source)
                    continue
        yield from filter(None, [batch, Batch(number, [dump])])
        batch = None
    if batch:
        yield batch
