"""Opens a dump, recognises its format, and presents its records to SQL under our column names."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain
from typing import IO

import pyarrow as pa

from io_pipeline.errors import UserError
from io_pipeline.ingest.column_hints import Columns, listed, missing_columns
from io_pipeline.ingest.csv_records import CsvRecords
from io_pipeline.ingest.dumps import HEAD_BYTES, Dump, naming_faults, read_blocks
from io_pipeline.ingest.formats.declaration import LIST_COLUMNS, PLAIN, PLAIN_COLUMNS, Format, Shape
from io_pipeline.ingest.formats.known import FORMATS, USERS_FORMATS
from io_pipeline.ingest.json_records import JsonRecords, named_columns, present_objects, text_shape
from io_pipeline.ingest.parquet_records import ParquetRecords
from io_pipeline.ingest.records import LINE, Chunk, Records, dotted_values, is_list, plain_name
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.database import Database

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_POST_WORDS = {"tweetid", "tweet_text", "tweet_time", "text"}


class Source:
    """An open dump of a known format."""

    def __init__(self, dump: Dump, records: Records, campaign: Campaign, is_small: bool) -> None:
        self.dump, self.records = dump, records
        is_json = isinstance(records, JsonRecords)
        is_empty = isinstance(records, JsonRecords) and records.is_empty
        recognised = PLAIN if is_empty else _recognise(records.names, campaign, is_json)
        if recognised is None:
            raise _unknown_format(dump, records, campaign)
        self.format = recognised
        if campaign.platform and recognised.platform not in (None, campaign.platform):
            raise UserError(
                f"{dump} is in the {recognised.name} format, so its platform is {recognised.platform}, "
                f"not {campaign.platform}. Leave out --platform."
            )
        self.platform = campaign.platform or recognised.platform
        self.can_join_a_batch = is_json and is_small and recognised is not PLAIN and recognised.sql != "users"
        self.found = {} if is_empty else self._find_columns(campaign)
        # A JSON key may first appear after the records that were sampled.
        unseen = {ours: theirs.split()[-1] for ours, theirs in recognised.columns.items() if is_json}
        parents = {name.partition(".")[0] for name in self.found.values() if "." in name}
        self._read = {ours: theirs for ours, theirs in unseen.items() if theirs not in parents} | self.found
        if isinstance(records, CsvRecords):
            records.time_column = self.found.get("posted_at")

    def reads_like(self, other: "Source | None") -> bool:
        return other is not None and (self.format, self._read) == (other.format, other._read)

    @cached_property
    def _text_shape(self) -> Shape:
        names = list(self._read.values())
        has_paths = isinstance(self.records, JsonRecords) and any("." in name for name in names)
        return text_shape(names, self.records.sample() if has_paths else [])

    def _find_columns(self, campaign: Campaign) -> dict[str, str]:
        found = {}
        for ours, theirs in self.format.columns.items():
            # What is read by its shape cannot be mapped, though --column may repeat what is read anyway.
            chosen = [campaign.columns[ours]] if ours in campaign.columns and not self.format.shape else []
            for candidate in chosen + theirs.split():
                alike = [name for name in self.records.names if plain_name(name) == plain_name(candidate)]
                alike = [name for name in alike if name == candidate] or alike
                if len(alike) > 1:
                    raise UserError(f"{self.dump} has {len(alike)} columns named {candidate}. Rename one.")
                if alike:
                    found[ours] = alike[0]
                    break
            if chosen and ours not in found and self.format is PLAIN:
                raise UserError(
                    f"{self.dump} has no column {chosen[0]} (found: {listed(self.records.names)}). "
                    f"Correct --column {ours}={chosen[0]}."
                )
        return found

    def chunks(self) -> Iterator[Chunk]:
        return self.records.chunks(list(dict.fromkeys(self._read.values())))

    def present(self, chunk: Chunk, database: Database) -> Chunk:
        """Make the chunk the view `written_times`. Returns it parsed, with each post of a page counted as a record."""
        if self.format.shape:
            chunk = present_objects(chunk, self.format.shape, database)
            database.bind(inner_shape=json.dumps(self.format.inner_shape), renamed_keys=self.format.renamed_keys)
            if self.format.is_paged:
                # Pages are read twice: to count their posts, and to take them.
                database.table("staging/json_fields", "records")
            else:
                database.view("staging/json_fields", "records")
        else:
            chunk = self.records.parse(chunk, self._text_shape, database)
            self._present_table(chunk, database)
        if self.format.is_paged:
            for file, further_posts in database.run(f"staging/{self.format.sql}_pages").fetchall():
                chunk.records_by_file[file] += further_posts
        database.view(f"staging/{self.format.sql}", "source_rows")
        database.view("staging/written_times")
        return chunk

    def _present_table(self, chunk: Chunk, database: Database) -> None:
        theirs = named_columns(chunk.rows)
        missing = pa.nulls(len(chunk.rows), pa.string())
        ours = {name: theirs[self._read[name]] if name in self._read else missing for name in self.format.columns}
        database.register("typed_records", pa.table({"line": theirs[LINE], **ours}))
        lists = [name for name in LIST_COLUMNS if name in ours and _is_text_list(ours[name].type)]
        database.bind(list_columns=lists, **{f"has_{name}": name in self.found for name in LIST_COLUMNS})
        database.view("staging/as_text", "records")


def _is_text_list(kind: pa.DataType) -> bool:
    return is_list(kind) and kind.value_type in (pa.string(), pa.large_string())


@contextmanager
def open_source(dump: Dump, campaign: Campaign) -> Iterator[Source]:
    for ours in campaign.columns:
        if ours not in PLAIN_COLUMNS:
            raise UserError(f"--column {ours}=…: {ours} is not one of ours ({', '.join(PLAIN_COLUMNS)}).")
    with dump.open() as stream:
        with naming_faults(dump):
            head = stream.read(-1 if dump.includes else HEAD_BYTES)
        is_small = len(head) < HEAD_BYTES or bool(dump.includes)
        yield Source(dump, _open_records(dump, stream, head, campaign), campaign, is_small)


def sample_of(dump: Dump, campaign: Campaign) -> Columns:
    with open_source(dump, campaign) as source:
        return _sampled_columns(source.records)


def _sampled_columns(records: Records) -> Columns:
    rows = [dotted_values(record) for record in records.sample()]
    names = dict.fromkeys([*records.names, *(name for row in rows for name in row)])
    return {name: [row.get(name) for row in rows] for name in names}


def _open_records(dump: Dump, stream: IO[bytes], head: bytes, campaign: Campaign) -> Records:
    def is_header(names: list[str]) -> bool:
        return _recognise(names, campaign, is_json=False) is not None

    if head.startswith(b"PAR1"):
        return ParquetRecords(dump, stream)
    if dump.suffix in _WORKBOOK_SUFFIXES:
        from io_pipeline.ingest.workbook_records import WorkbookRecords

        with naming_faults(dump):
            return WorkbookRecords(dump, head + stream.read(), is_header)
    blocks = read_blocks(dump, stream, head, campaign.encoding)
    text = next(blocks)
    if not text.strip():
        raise UserError(f"{dump} is empty.")
    looks_like_json = text.lstrip()[:1] in b"{[" and dump.suffix not in (".csv", ".tsv")
    if looks_like_json or dump.suffix in JSON_SUFFIXES:
        nested = None if dump.includes else _nested_start(dump, text)
        if nested and len(head) < HEAD_BYTES and campaign.encoding == "utf-8":
            return nested
        return JsonRecords(dump, chain([text], blocks), nested.nesting if nested else None)
    headers = (header for one in FORMATS for row, header in one.headers.items() if re.match(row, text[:10_000]))
    return CsvRecords(dump, chain([text], blocks), is_header, next(headers, None))


def _nested_start(dump: Dump, start: bytes) -> JsonRecords | None:
    """The start of a file, if its nested records are a format's. A whole export may be one record, too large to look at."""
    for candidate in FORMATS:
        keys = "|".join(candidate.nested_if or candidate.nested_in)
        if keys and re.search(rf'"({keys})"\s*:\s*\['.encode(), start):
            with suppress(UserError):
                records = JsonRecords(dump, iter([start]), candidate)
                if candidate.matches(set(map(plain_name, records.names))):
                    return records
    return None


def _mapped_names(names: list[str], campaign: Campaign) -> set[str]:
    present = {plain_name(name) for name in names}
    return present | {ours for ours, theirs in campaign.columns.items() if plain_name(theirs) in present}


def _recognise(names: list[str], campaign: Campaign, is_json: bool) -> Format | None:
    present = {plain_name(name) for name in names}
    if PLAIN.matches(present):
        return PLAIN
    is_mapped = PLAIN.matches(_mapped_names(names, campaign))
    for candidate in FORMATS:
        if candidate.matches(present) and (is_json or not (candidate.shape or candidate.nested_in)):
            # --column adjusts a format's table, unless it names something that the format does not read.
            is_adjustable = candidate.columns.keys() >= campaign.columns.keys()
            return PLAIN if is_mapped and not is_adjustable else candidate
    if is_mapped:
        return PLAIN
    # A tweets file that has lost a column must not pass for a users file.
    users = (candidate for candidate in USERS_FORMATS if candidate.matches(present))
    return None if present & _POST_WORDS else next(users, None)


def _unknown_format(dump: Dump, records: Records, campaign: Campaign) -> UserError:
    is_text = not isinstance(records, CsvRecords) or records.is_text
    if len(records.names) < 2 or not is_text or any("\ufffd" in name for name in records.names):
        return UserError(
            f"{dump} is in no known format. It must be CSV, TSV, JSON, Parquet or a workbook, plain or as "
            ".gz, .bz2, .xz, .zst or .zip, and text must be UTF-8 unless --encoding says otherwise."
        )
    present = _mapped_names(records.names, campaign)
    missing = [ours for ours in ("account_id", "posted_at") if ours not in present]
    return missing_columns(dump, missing, _sampled_columns(records))
