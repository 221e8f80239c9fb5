"""JSON Lines, JSON arrays and pretty-printed JSON: cut into records here, parsed by DuckDB."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from io_pipeline.errors import UserError
from io_pipeline.ingest.dumps import MAX_RECORD_BYTES, Dump, checked_utf8, not_in_encoding, too_long, whole_lines
from io_pipeline.ingest.formats.declaration import Format, Shape
from io_pipeline.ingest.records import LINE, SAMPLED_RECORDS, Chunk, Reject, dotted_values, flattened, plain_name
from io_pipeline.lake.database import Database


class JsonRecords:
    def __init__(self, dump: Dump, blocks: Iterator[bytes], nesting: Format | None = None) -> None:
        """With `nesting`, the items of that format's lists are records too."""
        self.dump = dump
        self.nesting = nesting
        head = next(blocks)
        if head.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in head[:4]:
            raise not_in_encoding(dump)
        cut = self._cut_lines if not nesting and _is_one_per_line(head) else self._cut_documents
        self._chunks = cut(chain([head], blocks))
        self._first: list[Chunk] = []
        for chunk in self._chunks:
            self._first.append(chunk)
            if len(chunk.rows):
                break
        self.is_empty = not any(len(chunk.rows) or chunk.rejects for chunk in self._first)
        self.names = ["data", "includes"] if dump.includes else self._sampled_names()

    def _sampled(self) -> Iterator[Any]:
        texts = (text for chunk in self._first for text in chunk.rows["record"][:SAMPLED_RECORDS])
        return (_loaded(text.as_py()) for text in texts)

    def _sampled_names(self) -> list[str]:
        names: dict[str, Any] = {}
        for record in self._sampled():
            names |= dotted_values(record)
            # Such a format may come in thousands of files, and needs no more than to be recognised.
            if self.nesting and self.nesting.matches(set(map(plain_name, names))):
                break
        return list(names)

    def sample(self) -> list[Any]:
        return [record for record in self._sampled() if isinstance(record, dict)]

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        return chain(self._first, self._chunks)

    def parse(self, chunk: Chunk, shape: Shape, database: Database) -> Chunk:
        chunk = present_objects(chunk, shape, database)
        return replace(chunk, rows=database.arrow("staging/json_fields").rename_columns([LINE, *shape]))

    def _records(self, block: bytes, offsets: np.ndarray, lines: np.ndarray) -> pa.Table:
        """Slices of the block as text, without copying."""
        for line in lines[np.diff(offsets) > MAX_RECORD_BYTES]:
            raise too_long(self.dump, line)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
        texts = pa.Array.from_buffers(pa.large_string(), max(len(offsets) - 1, 0), buffers)
        return pa.table({"line": lines, "record": texts})

    def _cut_lines(self, blocks: Iterator[bytes]) -> Iterator[Chunk]:
        line = 1
        for block in whole_lines(self.dump, blocks):
            block = checked_utf8(self.dump, block)
            ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1
            records = self._records(block, np.append(0, ends), np.arange(line, line + len(ends)))
            blank = pc.sum(pc.utf8_is_space(records["record"]), min_count=0).as_py()
            yield Chunk(records, [len(ends) - blank])
            line += len(ends)

    def _cut_documents(self, blocks: Iterator[bytes]) -> Iterator[Chunk]:
        from io_pipeline.ingest.json_objects import Cutter

        nesting = self.nesting
        cutter = Cutter(
            nesting.nested_in if nesting else (), bool(nesting and nesting.needs_container), MAX_RECORD_BYTES
        )
        for block in blocks:
            try:
                text, bounds, lines = cutter.cut(block)
            except OverflowError:
                raise too_long(self.dump, cutter.line) from None
            # Mending keeps a surrogate's three bytes three, so the bounds still hold.
            yield Chunk(self._records(checked_utf8(self.dump, text), bounds, lines), [len(lines)])
        if cutter.is_inside_a_value:
            raise UserError(f"{self.dump} is cut off: its JSON stops at line {cutter.line}. Fetch it again.")


def present_objects(chunk: Chunk, shape: Shape, database: Database) -> Chunk:
    """Gives staging/json_fields the chunk's whole objects. The other records become rejects."""
    database.bind(shape=json.dumps(shape))
    # Many records may be on one line.
    database.register("json_records", chunk.rows.append_column("place", pa.array(np.arange(len(chunk.rows)))))
    broken = database.arrow("staging/broken_json")
    rows = chunk.rows
    if len(broken):
        mended = broken.select(["line", "mended"]).drop_null().rename_columns(rows.column_names).cast(rows.schema)
        rows = pa.concat_tables([rows.take(np.delete(np.arange(len(rows)), broken["place"].to_numpy())), mended])
        database.register("json_records", rows)
    is_blank = pc.utf8_is_space(pc.field("record"))
    lost = broken.filter(pc.field("mended").is_null() & ~is_blank)["line"].to_pylist()
    rejects = [Reject(line, "not a whole JSON object") for line in lost]
    return Chunk(rows, list(chunk.records_by_file), chunk.rejects + rejects)


def _is_one_per_line(head: bytes) -> bool:
    first, _, later = head.lstrip().partition(b"\n")
    is_laid_out = first.rstrip().endswith((b"{", b"[", b",")) and not later.startswith(b"{")
    return not (first.startswith(b"[") or is_laid_out or re.match(rb"[^\n]*\}\r\{", head[:100_000]))


def _loaded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def text_shape(names: list[str], examples: list[Any]) -> Shape:
    """The shape that reads each name as text. `user.id` may be one key or a path, so it is read both ways.

    The example records say which paths lead through lists.
    """
    shape: Shape = dict.fromkeys(names, "varchar")
    paths = [name.split(".", 1) for name in names if "." in name.strip(".")]
    for parent in {parent for parent, _ in paths} - set(names):
        values = [example.get(parent) for example in examples if isinstance(example, dict)]
        items = [item for value in values if isinstance(value, list) for item in value]
        inner = text_shape([rest for first, rest in paths if first == parent], items or values)
        shape[parent] = [{key: field for key, field in inner.items() if "." not in key}] if items else inner
    return shape


def named_columns(rows: pa.Table) -> dict[str, pa.ChunkedArray]:
    """Columns by dotted name, merging a key with the path that is spelled like it."""
    columns: dict[str, pa.ChunkedArray] = {}
    for name, column in flattened(rows):
        is_alike = name in columns and columns[name].type == column.type
        columns[name] = pc.coalesce(columns[name], column) if is_alike else column
    return columns
