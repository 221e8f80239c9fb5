"""What `add` learns of a campaign's files before it registers them: formats, a few posts, and whether each mapping is of use."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from io_pipeline.errors import UserError
from io_pipeline.ingest.column_hints import require_no_unused_zone, require_plain_values
from io_pipeline.ingest.dumps import Dump, dumps_in
from io_pipeline.ingest.formats.declaration import LIST_COLUMNS, PLAIN, Format
from io_pipeline.ingest.judging import Judge, Outcomes, UnsettledTimes
from io_pipeline.ingest.links import identify_links
from io_pipeline.ingest.records import plain_name
from io_pipeline.ingest.sources import open_source, sample_of
from io_pipeline.ingest.staging import unreadable_file
from io_pipeline.ingest.times import TimeRules
from io_pipeline.lake.campaigns import Campaign, Filters
from io_pipeline.lake.database import Database
from io_pipeline.lake.home import Home
from io_pipeline.progress import track


@dataclass
class Survey:
    # The number of dumps in each.
    formats: Counter[str] = field(default_factory=Counter)
    # Those that hold both IO and control rows.
    split_files: set[Path] = field(default_factory=set)
    # By format: its first posts, as they were understood.
    examples: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    has_times_without_zone: bool = False


class Surveyor:
    def __init__(self, campaign: Campaign, home: Home, database: Database) -> None:
        self._campaign = campaign
        self._database = database
        # A filter may pass over every early row, and says nothing of how they read.
        self._judge = Judge(
            campaign.model_copy(update={"filters": Filters(), "role": "unlabelled"}), home, database.session
        )
        self._unmatched = dict(campaign.columns)
        self._unproven = dict(campaign.columns)
        self._survey = Survey()

    def survey(self, files: list[Path]) -> Survey:
        for dump in (dump for file in track(files, "files") for dump in dumps_in(file)):
            with open_source(dump, self._campaign) as source:
                rules = self._judge.first_rules(source)
            mapped = {ours for ours, theirs in source.found.items() if self._is_mapped(ours, theirs)}
            is_first = source.format.name not in self._survey.formats
            self._survey.formats[source.format.name] += 1
            if "is_control" in source.found:
                self._survey.split_files.add(dump.path)
            if is_first or mapped & self._unproven.keys():
                self._examine(dump, source.format, source.found, mapped, rules)
            self._unmatched = {ours: theirs for ours, theirs in self._unmatched.items() if ours not in mapped}
        self._require_useful_mappings()
        return self._survey

    def _is_mapped(self, ours: str, theirs: str) -> bool:
        return plain_name(self._campaign.columns.get(ours, "")) == plain_name(theirs) != ""

    def _examine(self, dump: Dump, format: Format, found: dict[str, str], mapped: set[str], rules: TimeRules) -> None:
        columns = sample_of(dump, self._campaign) if mapped or format is PLAIN else {}
        for ours in sorted(found.keys() if format is PLAIN else mapped):
            if ours in mapped or ours in LIST_COLUMNS:
                require_plain_values(dump, ours, found[ours], columns, takes_lists=ours in LIST_COLUMNS)
        while True:
            try:
                lacks_zone = self._read_until_proven(dump, mapped, rules)
                break
            except UnsettledTimes as fault:
                rules = self._judge.settled_rules(dump, rules, fault)
        if lacks_zone and not format.is_utc:
            require_no_unused_zone(dump, columns)
            self._survey.has_times_without_zone = True

    def _read_until_proven(self, dump: Dump, mapped: set[str], rules: TimeRules) -> bool:
        """Until there is a post, and each mapped column has given a value. Returns whether a time named no zone."""
        total = Outcomes()
        lacks_zone = False
        with open_source(dump, self._campaign) as source:
            for chunk in source.chunks():
                with self._database.session() as database:
                    total.add(*self._judge.judge(source, chunk, rules, database))
                    database.table("staging/staged_posts", "posts", date_order=rules.date_order, source=0)
                    if not self._survey.examples.get(source.format.name):
                        self._survey.examples[source.format.name] = database.rows("staging/first_posts")
                    lacks_zone |= database.row("staging/lacks_zone")["lacks_zone"]
                    for ours in mapped & self._unproven.keys() & _filled_columns(database):
                        del self._unproven[ours]
                if (total.counts["posts"] or total.counts["profiles"]) and not mapped & self._unproven.keys():
                    break
        if total.has_only_rejects:
            raise unreadable_file(dump, total, "Mend the file, or the --column options" if mapped else "Mend the file")
        return lacks_zone

    def _require_useful_mappings(self) -> None:
        formats = ", ".join(self._survey.formats)
        for ours, theirs in self._unproven.items():
            if ours in self._unmatched:
                raise UserError(
                    f"--column {ours}={theirs} matches no column that is read from these files ({formats}). Leave it out."
                )
            raise UserError(
                f"--column {ours}={theirs} gives no row a value for {ours}. Name another column, or leave it out."
            )


def _filled_columns(database: Database) -> set[str]:
    database.table("features/links")
    identify_links(database)
    return {name for (name,) in database.run("staging/filled_columns").fetchall()}
