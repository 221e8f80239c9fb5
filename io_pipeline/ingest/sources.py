"""Opens a dump, recognises its format, and presents its records to SQL under our column names."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

import pyarrow as pa

from io_pipeline.errors import UserError
from io_pipeline.ingest.csv_records import CsvRecords
from io_pipeline.ingest.dumps import HEAD_BYTES, Dump, naming_faults, read_blocks
from io_pipeline.ingest.formats import FORMATS, PLAIN, PLAIN_COLUMNS, USERS_FORMATS, Format
from io_pipeline.ingest.json_records import JsonRecords, named_columns, text_shape
from io_pipeline.ingest.parquet_records import ParquetRecords
from io_pipeline.ingest.records import LINE, Chunk, Records, plain_name
from io_pipeline.ingest.twitter_shapes import V2_PAGE
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.database import Database

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_HINTS = {"account_id": ("user", "author", "account", "name"), "posted_at": ("time", "date", "created", "when")}
_LIST_COLUMNS = ("urls", "hashtags", "mentions")
_POST_WORDS = {"tweetid", "tweet_text", "tweet_time", "text"}


class Source:
    """An open dump of a known format."""

    def __init__(self, dump: Dump, records: Records, campaign: Campaign) -> None:
        self.dump, self.records = dump, records
        self._is_json = isinstance(records, JsonRecords)
        is_empty = isinstance(records, JsonRecords) and records.is_empty
        recognised = PLAIN if is_empty else _recognise(records.names, campaign, self._is_json)
        if recognised is None:
            raise _unknown_format(dump, records, campaign)
        self.format = recognised
        if campaign.platform and recognised.platform not in (None, campaign.platform):
            raise UserError(
                f"{dump} is in the {recognised.name} format, so its platform is {recognised.platform}, "
                f"not {campaign.platform}. Leave out --platform."
            )
        self.platform = campaign.platform or recognised.platform
        self.found = {} if is_empty else self._find_columns(campaign)
        # A JSON key may first appear after the records that were sampled.
        unseen = {ours: theirs.split()[-1] for ours, theirs in recognised.columns.items()}
        self._read = (unseen if self._is_json else {}) | self.found
        if isinstance(records, CsvRecords):
            records.time_column = self.found.get("posted_at")

    def _find_columns(self, campaign: Campaign) -> dict[str, str]:
        found = {}
        for ours, theirs in self.format.columns.items():
            chosen = [campaign.columns[ours]] if ours in campaign.columns else []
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
                    f"{self.dump} has no column {chosen[0]} (found: {_listed(self.records.names)}). "
                    f"Correct --column {ours}={chosen[0]}."
                )
        return found

    def chunks(self) -> Iterator[Chunk]:
        return self.records.chunks(list(dict.fromkeys(self._read.values())))

    def present(self, chunk: Chunk, database: Database) -> Chunk:
        """Make the chunk the view `source_rows`. Returns it parsed, with each post of a page counted as a record."""
        chunk = self.records.parse(chunk, self.format.shape or text_shape(list(self._read.values())), database)
        if self.format.shape:
            database.bind(page_shape=json.dumps(V2_PAGE))
            database.register("records", chunk.rows.rename_columns({LINE: "line"}))
            chunk.records += database.row(f"staging/{self.format.sql}_pages")["further_posts"]
        else:
            theirs = named_columns(chunk.rows)
            missing = pa.nulls(len(chunk.rows), pa.string())
            ours = {name: theirs[self._read[name]] if name in self._read else missing for name in self.format.columns}
            database.register("typed_records", pa.table({"line": theirs[LINE], **ours}))
            lists = [name for name in _LIST_COLUMNS if name in ours and _is_text_list(ours[name].type)]
            database.bind(list_columns=lists, **{f"has_{name}": name in self.found for name in _LIST_COLUMNS})
            database.view("staging/as_text", "records")
        database.view(f"staging/{self.format.sql}", "source_rows")
        return chunk


def _is_text_list(kind: pa.DataType) -> bool:
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind)
    return is_list and kind.value_type in (pa.string(), pa.large_string())


@contextmanager
def open_source(dump: Dump, campaign: Campaign) -> Iterator[Source]:
    for ours in campaign.columns:
        if ours not in PLAIN_COLUMNS:
            raise UserError(f"--column {ours}=…: {ours} is not one of ours ({', '.join(PLAIN_COLUMNS)}).")
    with dump.open() as stream:
        yield Source(dump, _open_records(dump, stream, campaign), campaign)


def _open_records(dump: Dump, stream: IO[bytes], campaign: Campaign) -> Records:
    with naming_faults(dump):
        head = stream.read(HEAD_BYTES)
    if head.startswith(b"PAR1"):
        return ParquetRecords(dump, stream)
    blocks = read_blocks(dump, stream, head, campaign.encoding)
    text = next(blocks)
    if not text.strip():
        raise UserError(f"{dump} is empty.")
    blocks = chain([text], blocks)
    looks_like_json = text.lstrip()[:1] in b"{[" and dump.suffix not in (".csv", ".tsv")
    if looks_like_json or dump.suffix in _JSON_SUFFIXES:
        return JsonRecords(dump, blocks)
    return CsvRecords(dump, blocks, lambda names: _recognise(names, campaign, is_json=False) is not None)


def _mapped_names(names: list[str], campaign: Campaign) -> set[str]:
    present = {plain_name(name) for name in names}
    return present | {ours for ours, theirs in campaign.columns.items() if plain_name(theirs) in present}


def _recognise(names: list[str], campaign: Campaign, is_json: bool) -> Format | None:
    present = {plain_name(name) for name in names}
    if PLAIN.matches(present):
        return PLAIN
    is_mapped = PLAIN.matches(_mapped_names(names, campaign))
    for candidate in FORMATS:
        if candidate.matches(present) and (is_json or not candidate.shape):
            # --column adjusts a format's table, unless it names something that the format does not read.
            is_adjustable = candidate.columns.keys() >= campaign.columns.keys()
            return PLAIN if is_mapped and not is_adjustable else candidate
    if is_mapped:
        return PLAIN
    # A tweets file that has lost a column must not pass for a users file.
    users = (candidate for candidate in USERS_FORMATS if candidate.matches(present))
    return None if present & _POST_WORDS else next(users, None)


def _listed(names: list[str]) -> str:
    shown = ["".join(filter(str.isprintable, name))[:40] for name in names[:20]]
    return ", ".join(shown) + (", …" if len(names) > 20 else "")


def _unknown_format(dump: Dump, records: Records, campaign: Campaign) -> UserError:
    is_text = not isinstance(records, CsvRecords) or records.is_text
    if len(records.names) < 2 or not is_text or any("\ufffd" in name for name in records.names):
        return UserError(
            f"{dump} is in no known format. It must be CSV, TSV, JSON or Parquet, plain or as "
            ".gz, .bz2, .xz, .zst or .zip, and text must be UTF-8 unless --encoding says otherwise."
        )
    present = _mapped_names(records.names, campaign)
    missing = [ours for ours in _HINTS if ours not in present]
    guesses = {
        ours: next((name for hint in _HINTS[ours] for name in records.names if hint in name.lower()), "THEIRS")
        for ours in missing
    }
    what = " or ".join({"account_id": "account", "posted_at": "time"}[ours] for ours in missing)
    cure = " ".join(f"--column {ours}={_listed([theirs])}" for ours, theirs in guesses.items())
    return UserError(f"{dump} has no {what} column (found: {_listed(records.names)}). Add {cure}.")
