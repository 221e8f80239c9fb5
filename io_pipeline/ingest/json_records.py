"""JSON Lines, JSON arrays and pretty-printed JSON: cut into records here, parsed by DuckDB."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from io_pipeline.errors import UserError
from io_pipeline.ingest.dumps import MAX_RECORD_BYTES, Dump, checked_utf8, not_in_encoding, too_long, whole_lines
from io_pipeline.ingest.records import LINE, Chunk, Reject, flattened
from io_pipeline.lake.database import Database

_SAMPLED_RECORDS = 500


class JsonRecords:
    def __init__(self, dump: Dump, blocks: Iterator[bytes]) -> None:
        self.dump = dump
        head = next(blocks)
        if head.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in head[:4]:
            raise not_in_encoding(dump)
        cut = self._cut_lines if _is_one_per_line(head) else self._cut_documents
        self._chunks = cut(chain([head], blocks))
        self._first: list[Chunk] = []
        for chunk in self._chunks:
            self._first.append(chunk)
            if len(chunk.rows):
                break
        sample = [text for chunk in self._first for text in chunk.rows["record"][:_SAMPLED_RECORDS].to_pylist()]
        self.is_empty = not sample and not any(chunk.rejects for chunk in self._first)
        self.names = list(dict.fromkeys(name for text in sample for name in _dotted_keys(_loaded(text))))

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        return chain(self._first, self._chunks)

    def parse(self, chunk: Chunk, shape: dict[str, Any], database: Database) -> Chunk:
        database.register("json_records", chunk.rows)
        parsed = database.arrow("staging/json_fields", shape=json.dumps(shape))
        rejects = list(chunk.rejects)
        if parsed["fields"].null_count:
            broken = chunk.rows.filter(pc.is_null(parsed["fields"]))
            broken = broken.filter(pc.invert(pc.utf8_is_space(broken["record"])))
            rejects += [Reject(line, "not a whole JSON object") for line in broken["line"].to_pylist()]
            parsed = parsed.drop_null()
        fields = pa.Table.from_struct_array(parsed["fields"].combine_chunks())
        return Chunk(fields.append_column(LINE, parsed["line"]), chunk.records, rejects)

    def _records(self, block: bytes, offsets: np.ndarray, lines: np.ndarray, step: int = 1) -> pa.Table:
        """Slices of the block as text, without copying where `step` is 1."""
        for line in lines[np.diff(offsets)[::step] > MAX_RECORD_BYTES]:
            raise too_long(self.dump, line)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
        texts = pa.Array.from_buffers(pa.large_string(), max(len(offsets) - 1, 0), buffers)
        return pa.table({"line": lines, "record": texts[::step]})

    def _cut_lines(self, blocks: Iterator[bytes]) -> Iterator[Chunk]:
        line = 1
        for block in whole_lines(self.dump, blocks):
            block = checked_utf8(self.dump, block)
            ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1
            records = self._records(block, np.append(0, ends), np.arange(line, line + len(ends)))
            blank = pc.sum(pc.utf8_is_space(records["record"]), min_count=0).as_py()
            yield Chunk(records, len(ends) - blank)
            line += len(ends)

    def _cut_documents(self, blocks: Iterator[bytes]) -> Iterator[Chunk]:
        from io_pipeline.ingest.json_objects import find_objects

        rest, line, open_arrays = b"", 1, 0
        for block in blocks:
            block = rest + block
            bounds, lines, strays, used, line, open_arrays = find_objects(
                np.frombuffer(block, np.uint8), line, open_arrays
            )
            block, rest = block[:used], block[used:]
            if len(rest) > MAX_RECORD_BYTES:
                raise too_long(self.dump, line)
            # Mending keeps a surrogate's three bytes three, so the bounds still hold.
            records = self._records(checked_utf8(self.dump, block), bounds, lines, step=2)
            yield Chunk(
                records, len(lines) + len(strays), [Reject(int(stray), "not a JSON object") for stray in strays]
            )
        if rest or open_arrays:
            raise UserError(f"{self.dump} is cut off: its JSON stops at line {line}. Fetch it again.")


def _is_one_per_line(head: bytes) -> bool:
    first, _, later = head.lstrip().partition(b"\n")
    is_laid_out = first.rstrip().endswith((b"{", b"[", b",")) and not later.startswith(b"{")
    return not (first.startswith(b"[") or is_laid_out or re.match(rb"[^\n]*\}\r\{", head[:100_000]))


def _loaded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _dotted_keys(value: Any, depth: int = 0) -> Iterator[str]:
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield key
        if depth < 2:
            yield from (f"{key}.{name}" for name in _dotted_keys(inner, depth + 1))


def text_shape(names: list[str]) -> dict[str, Any]:
    """The shape that reads each name as text. `user.id` may be one key or a path, so it is read both ways."""
    shape: dict[str, Any] = dict.fromkeys(names, "varchar")
    paths = [name.split(".", 1) for name in names if "." in name.strip(".")]
    for parent in {parent for parent, _ in paths} - set(names):
        shape[parent] = text_shape([rest for first, rest in paths if first == parent])
    return shape


def named_columns(rows: pa.Table) -> dict[str, pa.ChunkedArray]:
    """Columns by dotted name, merging a key with the path that is spelled like it."""
    columns: dict[str, pa.ChunkedArray] = {}
    table = flattened(rows)
    for name, column in zip(table.column_names, table.columns, strict=True):
        columns[name] = pc.coalesce(columns[name], column) if name in columns else column
    return columns
