"""How a table is declared: its partitioning, inputs, settings, code and builder."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from io_pipeline.lake.cells import Facts
from io_pipeline.lake.code import code_fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.settings import setting_names


class Key(NamedTuple):
    """Names one cell of a table."""

    # One campaign, or those that are taken together, in order of precedence.
    campaigns: tuple[str, ...]
    month: str = ""
    # The fingerprint of a dump file's path.
    source: str = ""


class Partitioning(NamedTuple):
    # What a table has a cell for each of. Without `campaign`, a cell takes some campaigns together.
    cells: tuple[str, ...]
    # What Dagster offers to backfill it by.
    backfills: tuple[str, ...]


BY_CAMPAIGN = Partitioning(("campaign",), ("campaign",))
BY_CAMPAIGN_AND_MONTH = Partitioning(("campaign", "month"), ("campaign", "month"))
BY_DUMP_FILE = Partitioning(("campaign", "source"), ("campaign",))
BY_MONTH = Partitioning(("month",), ("month",))
# For pairs, which cross campaigns. A cell's fact `led_by` says how many of its rows are each campaign's.
BY_MONTH_ACROSS_CAMPAIGNS = Partitioning(("month",), ("campaign", "month"))
BY_COLLECTION = Partitioning(("campaign",), ())
BY_COLLECTION_AND_MONTH = Partitioning(("campaign", "month"), ())
WHOLE = Partitioning((), ())


def all_campaigns(lake: Lake) -> list[str]:
    return list(lake.campaigns)


@dataclass(frozen=True)
class Read:
    """Which cells of an input a builder reads: by default, those of its own cell's campaigns and month."""

    table: "Table"
    campaigns: Callable[[Lake, Key], Sequence[str]] = lambda lake, key: key.campaigns
    # None stands for all months.
    months: Callable[[Lake, Key], Sequence[str] | None] = lambda lake, key: [key.month] if key.month else None
    when: Callable[[Lake, Key], bool] = lambda lake, key: True
    # Built only once the builder asks for it, where the data decide whether it does.
    is_lazy: bool = False


@dataclass(frozen=True)
class Check:
    """`faults` says what is wrong with one cell. Its name and docstring are the check's."""

    faults: Callable[[Lake, Key, Facts], list[str]]
    is_warning: bool = False

    @property
    def name(self) -> str:
        return self.faults.__name__


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    description: str
    # From the cell's `Inputs` and a path to write, to the facts of the cell.
    build: Callable[..., Any]
    partitioning: Partitioning
    target: str
    inputs: Sequence["Table | Read"] = ()
    # As SECTION.KEY, or whole sections.
    settings: Sequence[str] = ()
    # The campaigns that its asset covers. Raises CannotRun where the registered ones do not allow it.
    campaigns: Callable[[Lake], list[str]] = all_campaigns
    # The months that its asset covers, if not all in which those campaigns posted.
    months: Callable[[Lake], list[str]] | None = None
    # What it reads outside the lake: files, JSON-like values, and objects with a `fingerprint` method.
    outside: Callable[[Lake, Key], Any] = lambda lake, key: None
    # Whether it depends on the campaigns' roles, operations and releases.
    uses_labels: bool = False
    # Whether its readers follow its fact `content`, and so stay current when it is rebuilt to the same rows.
    has_content_digest: bool = False
    # Whether a view shows it, so that the cells of its asset have a fixed place.
    is_view: bool = False
    # Another table, whose builder writes this one's cells as well.
    written_by: "Table | None" = None
    # Cells built side by side. More than one helps only where a builder leaves a core idle.
    workers: int = 1
    checks: Sequence[Check] = ()

    @property
    def is_by_campaign(self) -> bool:
        return "campaign" in self.partitioning.cells

    @property
    def is_by_month(self) -> bool:
        return "month" in self.partitioning.cells

    @property
    def code(self) -> str:
        return code_fingerprint(self.build.__module__)

    @cached_property
    def reads(self) -> list[Read]:
        return [one if isinstance(one, Read) else Read(one) for one in self.inputs]

    @cached_property
    def parents(self) -> list["Table"]:
        return [self.written_by] if self.written_by else list(dict.fromkeys(read.table for read in self.reads))

    @cached_property
    def lineage(self) -> list["Table"]:
        """All that it rests on, each before its readers, and then itself."""
        return list(dict.fromkeys([*(table for parent in self.parents for table in parent.lineage), self]))

    @cached_property
    def own_settings(self) -> list[str]:
        return setting_names(*self.settings)

    @cached_property
    def all_settings(self) -> list[str]:
        """Those that can change its rows, through any table that it rests on."""
        return sorted({name for table in self.lineage for name in table.own_settings})

    def written_with(self, name: str, description: str, partitioning: Partitioning, **options: Any) -> "Table":
        """Declares a table that this one's builder also writes."""
        return Table(name, description, self.build, partitioning, self.target, written_by=self, **options)


@dataclass(frozen=True, eq=False)
class Study(Table):
    """A table whose rows are `metrics`. Its builder takes `Inputs` and a `Recorder`, and returns `Findings`."""

    # The name of its MLflow experiment and of its rows in `metrics`.
    experiment: str = ""
    # From `Inputs` and a slice of a long study's subtasks to their trials, which the study then finds done.
    share_of_trials: Callable[..., Iterable[Any]] | None = None


def table(partitioning: Partitioning, target: str, **options: Any) -> Callable[[Callable[..., Facts]], Table]:
    """Declares a table that has the name and the docstring of its builder."""
    return lambda build: Table(build.__name__, inspect.getdoc(build) or "", build, partitioning, target, **options)


def study(experiment: str, target: str = "", **options: Any) -> Callable[[Callable[..., Any]], Study]:
    options |= {"partitioning": WHOLE, "target": target or experiment, "experiment": experiment, "uses_labels": True}
    return lambda conduct: Study(conduct.__name__, inspect.getdoc(conduct) or "", conduct, **options)
