"""Delimited text, parsed by Arrow, with each record's line number."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from io_pipeline.ingest.dumps import (
    MAX_RECORD_BYTES,
    Dump,
    checked_utf8,
    count_lines,
    not_in_encoding,
    too_long,
    whole_lines,
)
from io_pipeline.ingest.records import LINE, MAX_TITLE_LINES, Chunk, Reject, first_rows
from io_pipeline.lake.database import Database

_DELIMITERS = ",;\t|"
_END_MARK = "\x1fend"
_TIME_LIKE = r'\s*"?(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{10}|\w{3} \w{3} \d\d \d\d:)'


class CsvRecords:
    def __init__(
        self, dump: Dump, blocks: Iterator[bytes], is_header: Callable[[list[str]], bool], header: bytes | None
    ) -> None:
        """`header` is for a file that has none."""
        self.dump = dump
        self.time_column: str | None = None
        head = next(blocks)
        if head.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise not_in_encoding(dump)
        blocks = chain([header + b"\n" + head if header else head], blocks)
        if b"\r" in head.partition(b"\n")[0].rstrip(b"\r"):
            blocks = (block.replace(b"\r", b"\n") for block in blocks)
        self._blocks = whole_lines(dump, blocks)
        lines = next(self._blocks).split(b"\n", MAX_TITLE_LINES)
        candidates = [
            (number, delimiter, _split(line, delimiter))
            for number, line in enumerate(lines[:-1])
            for delimiter in _DELIMITERS
        ]
        # Without a known header, the widest early line is the best thing to show in the error.
        widest = max(candidates[: 5 * len(_DELIMITERS)], key=lambda candidate: len(candidate[2]))
        number, self.delimiter, self.names = next((c for c in candidates if is_header(c[2])), widest)
        self.is_text = b"\0" not in lines[number]
        # A header such as `a, b, c` says that a space follows each separator, and is not part of the value.
        self._is_spaced = (
            self.delimiter != "\t" and lines[number].count(self.delimiter.encode() + b" ") >= len(self.names) - 1 > 0
        )
        self._header = b"" if header else b"\n".join(lines[: number + 1]) + b"\n"
        self._body = b"\n".join(lines[number + 1 :])

    def sample(self) -> list[dict[str, Any]]:
        return first_rows(self)

    def chunks(self, wanted: list[str]) -> Iterator[Chunk]:
        line = 1 + count_lines(checked_utf8(self.dump, self._header))
        unfinished = b""
        for block in chain([self._body], self._blocks):
            block = unfinished + checked_utf8(self.dump, block)
            chunk, open_lines = self._parse_block(self._without_spaces(block), line, wanted)
            start = len(block)
            for _ in range(open_lines):
                start = block.rfind(b"\n", 0, start - 1) + 1
            unfinished = block[start:]
            line += count_lines(block) - open_lines
            if len(unfinished) > MAX_RECORD_BYTES:
                raise too_long(self.dump, line)
            yield chunk
        if unfinished:
            reject = self._reject(line, "the file ends inside a quoted field", unfinished.decode())
            yield Chunk(chunk.rows[:0], [reject.rows], [reject])

    def parse(self, chunk: Chunk, shape: dict[str, Any], database: Database) -> Chunk:
        return chunk

    def _without_spaces(self, block: bytes) -> bytes:
        """Field by field, so that a quoted text keeps its own."""
        if not self._is_spaced:
            return block
        mark = re.escape(self.delimiter).encode()
        return re.sub(rb'(?:(?<=%b) *|^)("(?:[^"]|"")*+"?|[^%b\n]*)' % (mark, mark), rb"\1", block, flags=re.MULTILINE)

    def _parse_block(self, block: bytes, first_line: int, wanted: list[str]) -> tuple[Chunk, int]:
        """The block's whole records, and how many of its last lines belong to one that goes on."""
        table, misfits = self._read(block)
        is_row = np.ones(len(table) + len(misfits), bool)
        is_row[list(misfits)] = False
        breaks = [_line_breaks(column) for column in table.columns]
        spans = np.ones(len(is_row), np.int64)
        spans[is_row] += sum(breaks)
        spans[~is_row] += np.array([row.text.count("\n") for row in misfits.values()], np.int64)
        lines = first_line + np.cumsum(spans) - spans
        sizes = sum(pc.binary_length(column).to_numpy() for column in table.columns)
        long_misfits = [place for place, row in misfits.items() if len(row.text) > MAX_RECORD_BYTES]
        for line in chain(lines[is_row][sizes > MAX_RECORD_BYTES], lines[long_misfits]):
            raise too_long(self.dump, line)

        # The last record is the end mark: alone, or swallowed by a quoted field that is still open.
        keep = np.asarray(sizes) > 0
        if is_row[-1]:
            keep[-1] = False
        misfits.pop(len(is_row) - 1, None)
        misfits = {place: row for place, row in misfits.items() if row.text.strip(self.delimiter + ' \t\r"')}
        records = int(keep.sum()) + len(misfits)
        rejects = [
            self._reject(lines[place], f"{row.actual_columns} fields, not {len(self.names)}", row.text)
            for place, row in misfits.items()
        ]
        for column, column_breaks in zip(table.columns, breaks, strict=True):
            for row in self._rows_holding_rows(column, keep & (column_breaks > 0)):
                keep[row] = False
                rejects.append(self._reject(lines[is_row][row], "a quote is not closed", column[row].as_py()))
        columns = {name: table.column(self.names.index(name)) for name in wanted}
        rows = pa.table({LINE: lines[is_row], **columns})
        swallowed = sum(reject.rows - 1 for reject in rejects)
        return Chunk(rows if keep.all() else rows.filter(keep), [records + swallowed], rejects), int(spans[-1] - 1)

    def _read(self, block: bytes) -> tuple[pa.Table, dict[int, Any]]:
        """Rows with the header's number of fields, and the others by their place among all records."""
        misfits = {}

        def note_misfit(row: Any) -> str:
            misfits[row.number - 1] = row
            return "skip"

        names = [str(place) for place in range(len(self.names))]
        marked = block + (self.delimiter * len(names) + _END_MARK).encode()
        table = arrow_csv.read_csv(
            pa.py_buffer(marked),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(marked) + 1),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=note_misfit,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return table.combine_chunks(), misfits

    @property
    def _row_pattern(self) -> str:
        """A line inside a field that starts like a row of this file, up to its time."""
        place = self.names.index(self.time_column) if self.time_column in self.names else 0
        delimiter = re.escape(self.delimiter) if self.delimiter == "|" else self.delimiter
        field = rf'("[^"\n]*"|[^{delimiter}\n]*){delimiter}'
        return rf"\n({field}){{{place}}}{_TIME_LIKE}" + (rf"[^\n]*{delimiter}" if place == 0 else "")

    def _rows_holding_rows(self, column: pa.ChunkedArray, is_candidate: np.ndarray) -> list[int]:
        """Arrow lets a later quote close a stray one, which would hide the rows between them in a text."""
        rows = np.flatnonzero(is_candidate)
        if not len(rows):
            return []
        # Such a field also holds at least one row's worth of delimiters.
        texts = column.take(rows)
        is_wide = pc.count_substring(texts, self.delimiter).to_numpy() >= len(self.names) - 1
        return list(rows[is_wide][pc.match_substring_regex(texts.filter(is_wide), self._row_pattern).to_numpy()])

    def _reject(self, line: int, cause: str, text: str) -> Reject:
        swallowed = pc.count_substring_regex(text, self._row_pattern).as_py()
        more = f", and takes in the next {swallowed} row(s)" if swallowed else ""
        return Reject(int(line), cause + more, 1 + swallowed)


def _split(line: bytes, delimiter: str) -> list[str]:
    text = line[:100_000].decode(errors="replace").replace("\r", "")
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])


def _line_breaks(column: pa.ChunkedArray) -> np.ndarray:
    """Line breaks in each value. One pass over the column's bytes beats Arrow's search of each value."""
    if not len(column):
        return np.zeros(0, np.int64)
    _, offsets, data = column.chunk(0).buffers()
    bounds = np.frombuffer(offsets, np.int32, len(column) + 1)
    places = np.flatnonzero(np.frombuffer(data or b"", np.uint8, bounds[-1]) == ord("\n"))
    return np.bincount(np.searchsorted(bounds, places, side="right") - 1, minlength=len(column))
