"""Gives each record of a chunk its outcome: post, profile, non-post, filtered or rejected."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import pyarrow as pa

from io_pipeline.ingest.column_hints import rounded_accounts
from io_pipeline.ingest.dumps import Dump
from io_pipeline.ingest.filters import account_lists, filter_parameters
from io_pipeline.ingest.records import Chunk, Reject, file_and_line
from io_pipeline.ingest.sources import Source, open_source, sample_of
from io_pipeline.ingest.times import TimeRules, ambiguous_among, settle_date_order, settle_names
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.database import Database
from io_pipeline.lake.home import Home


@dataclass
class Outcomes:
    """Of the records of one file."""

    # Of read, posts, filtered, notices and profiles.
    counts: Counter[str] = field(default_factory=Counter)
    rejects: list[Reject] = field(default_factory=list)

    @property
    def rejected(self) -> int:
        return sum(reject.rows for reject in self.rejects)

    @property
    def has_only_rejects(self) -> bool:
        return bool(self.rejects) and not any(self.counts[name] for name in ("posts", "filtered", "profiles"))

    def add(self, more: "Outcomes") -> None:
        self.counts.update(more.counts)
        self.rejects += more.rejects


class UnsettledTimes(Exception):
    """A time that could be read in two ways, which the rest of its file may settle."""

    def __init__(self, unordered_date: str | None) -> None:
        self.unordered_date = unordered_date


class Judge:
    def __init__(self, campaign: Campaign, home: Home, connect: Callable[[], Database]) -> None:
        self._connect = connect
        self.campaign = campaign
        self._account_lists = {
            name: pa.table({"account": pa.array(accounts, pa.string())})
            for name, accounts in account_lists(campaign.filters, home).items()
        }

    def first_rules(self, source: Source) -> TimeRules:
        timezone = None if source.format.is_utc else self.campaign.timezone
        return TimeRules(self.campaign.date_order or source.format.date_order, timezone)

    def settled_rules(self, dump: Dump, rules: TimeRules, fault: UnsettledTimes) -> TimeRules:
        """From all the times in the file."""
        evidence = []
        with open_source(dump, self.campaign) as source, self._connect() as database:
            for chunk in source.chunks():
                source.present(chunk, database)
                evidence.append(database.row("staging/time_evidence"))
        if fault.unordered_date:
            examples = [
                next(filter(None, (one[order] for one in evidence)), None) for order in ("day_first", "month_first")
            ]
            return replace(rules, date_order=settle_date_order(dump, fault.unordered_date, *examples))
        names = {name for one in evidence for name in one["zone_names"] or []}
        return replace(rules, settled_names=settle_names(dump, names, self.campaign.timezone))

    def judge(self, source: Source, chunk: Chunk, rules: TimeRules, database: Database) -> list[Outcomes]:
        """Makes the table `judged_rows`. Returns the outcomes for each file of the chunk."""
        chunk = source.present(chunk, database)
        for name, accounts in self._account_lists.items():
            database.register(name, accounts)
        is_control = {"io": False, "control": True}.get(self.campaign.role) if "is_control" in source.found else None
        database.table(
            "staging/judged_rows",
            platform=source.platform,
            now=datetime.now(UTC).replace(tzinfo=None),
            is_control=is_control,
            **rules.parameters(),
            **filter_parameters(self.campaign.filters),
        )
        rows = database.rows("staging/outcomes")
        outcomes = [Outcomes(Counter(read=count)) for count in chunk.records_by_file]
        outcomes[0].counts["notices"] += chunk.non_posts
        rejects = list(chunk.rejects)
        for row in rows:
            self._require_settled(source, rules, row)
            outcomes[row["file"]].counts.update(
                {name: row[name] for name in ("posts", "filtered", "notices", "profiles")}
            )
            rejects += [Reject(**reject) for reject in row["rejected"] or []]
        for reject in rejects:
            file, line = file_and_line(reject.line)
            outcomes[file].rejects.append(replace(reject, line=line))
        if any(row["edits"] for row in rows):
            database.run("staging/first_versions")
        return outcomes

    def _require_settled(self, source: Source, rules: TimeRules, outcomes: dict) -> None:
        if example := outcomes["rounded_account_id"]:
            columns = sample_of(source.dump, self.campaign)
            raise rounded_accounts(source.dump, source.found.get("account_id", "the account id"), example, columns)
        if outcomes["unordered_date"] and not rules.date_order:
            raise UnsettledTimes(outcomes["unordered_date"])
        if ambiguous_among(outcomes["unknown_zones"] or []) and not rules.settled_names:
            raise UnsettledTimes(None)
