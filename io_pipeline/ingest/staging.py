"""Reads one dump, once, into typed Parquet files sorted into months, and accounts for every row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from shutil import rmtree

from io_pipeline.errors import UserError
from io_pipeline.ingest.batches import Batch, in_batches
from io_pipeline.ingest.dumps import Dump
from io_pipeline.ingest.judging import Judge, Outcomes, UnsettledTimes
from io_pipeline.ingest.records import Chunk
from io_pipeline.ingest.sources import Source, open_source
from io_pipeline.ingest.times import TimeRules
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
    format: str
    is_split_by_role: bool
    outcomes: Outcomes = field(default_factory=Outcomes)
    # The first dump of a batch has the files of all of it.
    folder: Path | None = None

    def _glob(self, pattern: str) -> list[Path]:
        return sorted(self.folder.glob(pattern)) if self.folder else []

    @property
    def months(self) -> list[str]:
        return sorted({folder.name.partition("=")[2] for folder in self._glob("*/month=*")})

    def files(self, month: str = "*") -> list[Path]:
        return self._glob(f"*/month={month}/*.parquet")

    def profile_files(self) -> list[Path]:
        return self._glob("*.profiles")


def unreadable_file(dump: Dump, outcomes: Outcomes, cure: str = "Mend the file") -> UserError:
    first = min(outcomes.rejects, key=lambda reject: reject.line)
    return UserError(
        f"{dump}: {outcomes.rejected:,} of {outcomes.counts['read']:,} rows cannot be read, the first at line "
        f"{first.line} ({first.reason}). {cure}."
    )


class Stager:
    """Stages the dumps of one campaign into a scratch folder. Each row carries the number of its dump."""

    def __init__(self, lake: Lake, campaign: Campaign, folder: Path) -> None:
        self.lake, self.campaign, self.folder = lake, campaign, folder
        self.staged: list[StagedDump] = []
        self._judge = Judge(campaign, lake.home, lake.connect)

    def stage(self, dumps: list[Dump]) -> Iterator[StagedDump]:
        """In order. A batch or a small file is one chunk, and keeps one core busy, so several are read at once."""
        batches = in_batches(dumps, self.campaign, first_number=len(self.staged))
        for is_small, alike in groupby(
            batches, lambda one: bool(one.source) or one.dumps[0].path.stat().st_size < _SMALL_BYTES
        ):
            for staged in ordered_map(self._stage, alike, _MAX_WORKERS) if is_small else map(self._stage, alike):
                self.staged += staged
                yield from staged

    def _stage(self, batch: Batch) -> list[StagedDump]:
        if not batch.source:
            return self._stage_alone(batch)
        try:
            return self._read(batch, batch.source, [batch.chunk()], self._judge.first_rules(batch.source))
        except UnsettledTimes:
            return [staged for one in batch.one_by_one() for staged in self._stage_alone(one)]

    def _stage_alone(self, batch: Batch, rules: TimeRules | None = None) -> list[StagedDump]:
        [dump] = batch.dumps
        with open_source(dump, self.campaign) as source:
            rules = rules or self._judge.first_rules(source)
            try:
                return self._read(batch, source, source.chunks(), rules)
            except UnsettledTimes as fault:
                rules = self._judge.settled_rules(dump, rules, fault)
        return self._stage_alone(batch, rules)

    def _read(self, batch: Batch, source: Source, chunks: Iterable[Chunk], rules: TimeRules) -> list[StagedDump]:
        folder = self.folder / str(batch.first_number)
        rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        staged = [StagedDump(dump, source.format.name, "is_control" in source.found) for dump in batch.dumps]
        staged[0].folder = folder
        stage_chunk = partial(self._stage_chunk, source, rules, batch.first_number)
        with track(None, source.dump.path.name, unit=" rows") as bar:
            for by_file in ordered_map(stage_chunk, enumerate(chunks), _MAX_WORKERS):
                for one, outcomes in zip(staged, by_file, strict=True):
                    one.outcomes.add(outcomes)
                    bar.update(outcomes.counts["read"])
                # Stop early on a file that is plainly misread, before its rejects fill the memory.
                if len(staged[0].outcomes.rejects) > max(1_000_000, staged[0].outcomes.counts["read"] / 2):
                    self._check_rejects(staged[0])
        for one in staged:
            self._check_rejects(one)
            one.outcomes.rejects.sort(key=lambda reject: reject.line)
        return staged

    def _stage_chunk(
        self, source: Source, rules: TimeRules, first_number: int, numbered: tuple[int, Chunk]
    ) -> list[Outcomes]:
        number, chunk = numbered
        target = self.folder / str(first_number) / str(number)
        with self.lake.connect() as database:
            by_file = self._judge.judge(source, chunk, rules, database)
            if any(outcomes.counts["posts"] for outcomes in by_file):
                database.write(
                    "staging/staged_posts", target, "month", date_order=rules.date_order, source=first_number
                )
            if by_file[0].counts["profiles"]:
                profiles = target.with_suffix(".profiles")
                database.write("staging/profiles", profiles, campaign=self.campaign.name, date_order=rules.date_order)
        return by_file

    def _check_rejects(self, staged: StagedDump) -> None:
        limits = self.lake.settings.ingest
        outcomes = staged.outcomes
        if outcomes.has_only_rejects:
            raise unreadable_file(staged.dump, outcomes)
        if outcomes.rejected > max(limits.max_rejected_rows, limits.max_rejected_share * outcomes.counts["read"]):
            raise unreadable_file(staged.dump, outcomes, "Mend the file, or raise ingest.max_rejected_share")
