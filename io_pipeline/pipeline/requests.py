"""From what a run is asked for to the dumps that it reads and the cells that it builds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.months import shift_month
from io_pipeline.pipeline.builder import Builder, refusal
from io_pipeline.pipeline.catalog import TARGETS
from io_pipeline.pipeline.declaration import BY_MONTH, BY_MONTH_ACROSS_CAMPAIGNS, Key, Study, Table, all_campaigns
from io_pipeline.pipeline.removal import delete_leftovers
from io_pipeline.pipeline.tables.dumps import ask_shorteners, dump_files
from io_pipeline.pipeline.versions import Versions


@dataclass(frozen=True)
class Request:
    """Some assets. The campaigns narrow those that cover all campaigns, and never a study."""

    tables: Sequence[Table]
    campaigns: Sequence[str]
    months: Sequence[str] | None = None

    def campaigns_of(self, versions: Versions, table: Table) -> list[str]:
        """Whose dumps are read for the table."""
        if table.campaigns is all_campaigns:
            return list(self.campaigns)
        with suppress(CannotRun):
            return list(versions.campaigns_read(table, Key(versions.in_precedence(table.campaigns(versions.lake)))))
        return []

    def steps(self, versions: Versions) -> Iterator[tuple[Table, list[str]]]:
        """Each table in turn, with its campaigns. A study first completes its campaigns' tables and features."""
        for table in self.tables:
            campaigns = self.campaigns_of(versions, table)
            if isinstance(table, Study):
                before = [*TARGETS["tables"], *TARGETS[table.target]]
                yield from ((one, campaigns) for one in before if "campaign" in one.partitioning.backfills)
            yield table, campaigns

    def keys(self, versions: Versions, table: Table, campaigns: Sequence[str]) -> list[Key]:
        months = self.months
        if months and table.partitioning == BY_MONTH_ACROSS_CAMPAIGNS:
            # A pair belongs to its later share's month.
            months = [*months, shift_month(max(months), 1)]
        if table.is_by_campaign and table.campaigns is all_campaigns:
            return versions.keys(table, campaigns, months)
        return [key for key in versions.asset_keys(table) if not (months and key.month) or key.month in months]

    def campaigns_to_read(self, versions: Versions) -> list[str]:
        return list(
            versions.in_precedence(name for table in self.tables for name in self.campaigns_of(versions, table))
        )

    def damaged(self, versions: Versions) -> list[tuple[Table, Key]]:
        """Of all that the tables rest on, even where nothing that is stale would read it."""
        found = []
        for table in dict.fromkeys(table for one in self.tables for table in one.lineage):
            with suppress(CannotRun):
                keys = self.keys(versions, table, self.campaigns_to_read(versions))
                found += [(table, key) for key in keys if versions.cell(table, key).is_damaged]
        return found

    def has_work(self, lake: Lake) -> bool:
        versions = Versions(lake)
        if not all(versions.is_current(dump_files, Key((name,))) for name in self.campaigns_to_read(versions)):
            return True
        for table, campaigns in self.steps(versions):
            with suppress(CannotRun):
                for key in self.keys(versions, table, campaigns):
                    if not (versions.is_current(table, key) or refusal(versions, table, key)):
                        return True
        return bool(self.damaged(versions))

    def read_dumps(self, builder: Builder) -> None:
        lake = builder.lake
        names = self.campaigns_to_read(builder.versions)
        for name in names:
            builder.build(dump_files, [Key((name,))])
        delete_leftovers(lake)
        # Links that got no answer are asked about again.
        for name in names if lake.settings.links.expand else ():
            ask_shorteners(lake, name)

    def build(self, builder: Builder) -> Iterator[tuple[Table, CannotRun | None]]:
        """After `read_dumps`. Yields each table when it is done, with the reason if the data do not support it."""
        steps = [(table, [key]) for table, key in self.damaged(builder.versions)]
        for table, keys in steps:
            builder.build(table, keys)
        for table, campaigns in self.steps(builder.versions):
            try:
                builder.build(table, self.keys(builder.versions, table, campaigns))
            except CannotRun as reason:
                yield table, reason
            else:
                yield table, None

    def build_share(self, builder: Builder, share: int, shares: int) -> None:
        """Do one of several workers' part of the studies. The run of a study itself then says what is amiss, if anything."""
        for table in filter(can_be_shared, TARGETS[self.tables[-1].target]):
            with suppress(CannotRun):
                keys = builder.versions.asset_keys(table)
                if isinstance(table, Study) and table.share_of_trials:
                    list(table.share_of_trials(builder.inputs(table, keys[0]), slice(share, None, shares)))
                else:
                    # Consecutive months share most of their inputs.
                    builder.build(table, keys[len(keys) * share // shares : len(keys) * (share + 1) // shares])


def can_be_shared(table: Table) -> bool:
    return table.partitioning == BY_MONTH or (isinstance(table, Study) and table.share_of_trials is not None)


def build_now(lake: Lake, *tables: Table) -> Builder:
    """For all campaigns, in this process and without Dagster. Raises CannotRun for a table that the data do not support."""
    request = Request(tables, list(lake.campaigns))
    builder = Builder(lake)
    request.read_dumps(builder)
    for _, reason in request.build(builder):
        if reason:
            raise reason
    return builder


def result_of(lake: Lake, study: Study) -> Facts:
    """Of a study that has been asked for. Raises CannotRun with the reason if there is none."""
    versions = Versions(lake)
    [key] = versions.asset_keys(study)
    if not versions.is_current(study, key) and (reason := refusal(versions, study, key)):
        raise CannotRun(reason)
    return versions.cell(study, key).facts
