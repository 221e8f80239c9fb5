"""Reads one dump, once, into typed Parquet files sorted into months, and accounts for every row."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from pathlib import Path
from shutil import rmtree
from typing import Any

import pyarrow as pa

from io_pipeline.errors import UserError
from io_pipeline.ingest.dumps import Dump
from io_pipeline.ingest.filters import account_lists, filter_parameters
from io_pipeline.ingest.records import Chunk, Reject
from io_pipeline.ingest.sources import Source, open_source
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.lake import Lake
from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track

# Each worker holds a few copies of a chunk, and one reader cannot feed more than this.
_MAX_WORKERS = 4
_SMALL_BYTES = 4 * 2**20


@dataclass
class StagedDump:
    dump: Dump
    number: int
    folder: Path
    format: str
    is_split_by_role: bool
    read: int = 0
    posts: int = 0
    filtered: int = 0
    non_post: int = 0
    rejects: list[Reject] = field(default_factory=list)

    @property
    def rejected(self) -> int:
        return sum(reject.rows for reject in self.rejects)

    @property
    def months(self) -> list[str]:
        return sorted({folder.name.partition("=")[2] for folder in self.folder.glob("*/month=*")})

    def files(self, month: str = "*") -> list[Path]:
        return sorted(self.folder.glob(f"*/month={month}/*.parquet"))

    def profile_files(self) -> list[Path]:
        return sorted(self.folder.glob("*.profiles"))


class _UnorderedDate(Exception):
    """A date that reads differently day-first and month-first, in a file whose order is not yet known."""


class Stager:
    """Stages the dumps of one campaign into a scratch folder."""

    def __init__(self, lake: Lake, campaign: Campaign, folder: Path) -> None:
        self.lake, self.campaign, self.folder = lake, campaign, folder
        self.staged: list[StagedDump] = []
        self._account_lists = {
            name: pa.table({"account": pa.array(accounts, pa.string())})
            for name, accounts in account_lists(campaign.filters, lake.home).items()
        }

    def stage(self, dumps: list[Dump]) -> Iterator[StagedDump]:
        """In order. A small file is one chunk, and keeps one core busy, so several are read at once."""
        numbered = enumerate(dumps, len(self.staged))
        for is_small, alike in groupby(numbered, lambda one: one[1].path.stat().st_size < _SMALL_BYTES):
            for staged in ordered_map(self._stage, alike, _MAX_WORKERS) if is_small else map(self._stage, alike):
                self.staged.append(staged)
                yield staged

    def _stage(self, numbered: tuple[int, Dump]) -> StagedDump:
        source, dump = numbered
        try:
            staged = self._read(dump, source, self.campaign.date_order)
        except _UnorderedDate as example:
            rmtree(self.folder / str(source))
            staged = self._read(dump, source, self._find_date_order(dump, str(example)))
        self._check_rejects(staged)
        return staged

    def _read(self, dump: Dump, number: int, date_order: str | None) -> StagedDump:
        (folder := self.folder / str(number)).mkdir(parents=True)
        with open_source(dump, self.campaign) as source, track(None, dump.path.name, unit=" rows") as bar:
            staged = StagedDump(dump, number, folder, source.format.name, "is_control" in source.found)
            stage_chunk = partial(self._stage_chunk, source, staged, date_order or source.format.date_order)
            for counts, rejects in ordered_map(stage_chunk, enumerate(source.chunks()), _MAX_WORKERS):
                staged.read += counts["read"]
                staged.posts += counts["posts"]
                staged.filtered += counts["filtered"]
                staged.non_post += counts["notices"] + counts["profiles"]
                staged.rejects += rejects
                bar.update(counts["posts"] + counts["filtered"])
                # Stop early on a file that is plainly misread, before its rejects fill the memory.
                if len(staged.rejects) > max(1_000_000, staged.posts + staged.filtered):
                    self._check_rejects(staged)
        staged.rejects.sort(key=lambda reject: reject.line)
        return staged

    def _stage_chunk(
        self, source: Source, staged: StagedDump, date_order: str | None, numbered: tuple[int, Chunk]
    ) -> tuple[dict[str, Any], list[Reject]]:
        number, chunk = numbered
        is_control = {"io": False, "control": True}.get(self.campaign.role) if staged.is_split_by_role else None
        with self.lake.connect() as database:
            chunk = source.present(chunk, database)
            for name, accounts in self._account_lists.items():
                database.register(name, accounts)
            database.table(
                "staging/judged_rows",
                platform=source.platform,
                date_order=date_order,
                now=datetime.now(UTC).replace(tzinfo=None),
                is_control=is_control,
                **filter_parameters(self.campaign.filters),
            )
            counts = database.row("staging/outcomes")
            if counts["rounded_account_id"]:
                raise _rounded_accounts(source, counts["rounded_account_id"])
            if counts["unordered_date"] and not date_order:
                raise _UnorderedDate(counts["unordered_date"])
            target = staged.folder / str(number)
            if counts["posts"]:
                database.write("staging/staged_posts", target, "month", date_order=date_order, source=staged.number)
            if counts["profiles"]:
                profiles = target.with_suffix(".profiles")
                database.write("staging/profiles", profiles, campaign=self.campaign.name, date_order=date_order)
        rejects = chunk.rejects + [Reject(**reject) for reject in counts["rejected"] or []]
        return {**counts, "read": chunk.records}, rejects

    def _date_evidence(self, dump: Dump) -> Iterator[tuple[str, str]]:
        with open_source(dump, self.campaign) as source, self.lake.connect() as database:
            for chunk in source.chunks():
                source.present(chunk, database)
                examples = database.row("staging/date_orders").items()
                yield from ((order.replace("_", "-"), example) for order, example in examples if example)

    def _find_date_order(self, dump: Dump, example: str) -> str:
        evidence = dict(self._date_evidence(dump))
        if len(evidence) == 1:
            return next(iter(evidence))
        cause = (
            "mixes day-first dates ({day-first}) with month-first ones ({month-first})".format_map(evidence)
            if evidence
            else f"has dates such as {example.strip()}, and all of them fit both day-first and month-first"
        )
        raise UserError(
            f"{dump} {cause}. Say which with --date-order day-first or month-first (`date_order:` in campaigns.yaml)."
        )

    def _check_rejects(self, staged: StagedDump) -> None:
        limits = self.lake.settings.ingest
        if staged.rejected > max(limits.max_rejected_rows, limits.max_rejected_share * staged.read):
            first = min(staged.rejects, key=lambda reject: reject.line)
            raise UserError(
                f"{staged.dump}: {staged.rejected:,} of {staged.read:,} rows cannot be read, the first at line "
                f"{first.line} ({first.reason}). Mend the file, or raise ingest.max_rejected_share."
            )


def _rounded_accounts(source: Source, example: str) -> UserError:
    theirs = source.found.get("account_id", "the account id")
    hints = ("screen_name", "username", "user_name", "handle", "author", "account_name", "name", "user")
    others = [name for hint in hints for name in source.records.names if hint in name.lower() and name != theirs]
    cure = f"Add --column account_id={others[0]}" if others else "Use --column account_id= with another column"
    return UserError(
        f"{source.dump} has rounded account ids such as {example} in {theirs}, which would merge different "
        f"accounts. {cure}, or export the ids as text."
    )
