"""A table as Dagster should show it: the state and the figures of each partition, and the results of its checks."""

from collections import defaultdict
from typing import Any, NamedTuple

from io_pipeline.assets.metadata import cell_values
from io_pipeline.assets.partitions import Partition, held_months
from io_pipeline.assets.specs import NOT_STALE
from io_pipeline.lake.cells import Cell
from io_pipeline.lake.files import fingerprint
from io_pipeline.pipeline.catalog import TABLES
from io_pipeline.pipeline.declaration import BY_MONTH_ACROSS_CAMPAIGNS, Key, Table
from io_pipeline.pipeline.states import Kind, State, States, summarised, worst
from io_pipeline.pipeline.tables.coordination import counts_led_by


class Shown(NamedTuple):
    """One partition."""

    state: State
    fingerprints: list[str]
    rows: int
    values: dict[str, Any]


EMPTY = Shown(State(Kind.CURRENT), [], 0, {})


class Verdict(NamedTuple):
    passed: bool
    description: str
    is_warning: bool = True


class Picture(NamedTuple):
    partitions: dict[Partition, Shown]
    checks: dict[str, Verdict]
    totals: dict[str, Any]
    # Any cell that is up to date.
    example: Cell | None

    def has(self, partition: Partition) -> bool:
        return partition in self.partitions and self.partitions[partition].state.is_built

    @property
    def summary_version(self) -> str:
        return fingerprint(self.totals, self.checks)


def picture_of(states: States, table: Table) -> Picture:
    """Without the partitions that hold nothing."""
    cell_states = states.cells(table)
    cells = {key: states.versions(table).cell(table, key) for key in cell_states}
    grouping = _by_leading_campaign if table.partitioning == BY_MONTH_ACROSS_CAMPAIGNS else _by_partition
    partitions = grouping(states, table, cells)

    state = states.table(table)
    # What is not built has a reason only where something stands in its way.
    is_amiss = state.kind in (Kind.STALE, Kind.DAMAGED) or (state.kind == Kind.UNBUILT and state.reason)
    checks = {NOT_STALE: Verdict(not is_amiss, str(state))}
    for check, faults in states.faults(table).items():
        checks[check.name] = Verdict(not faults, summarised(faults), check.is_warning)
    totals = {"dagster/row_count": sum(shown.rows for shown in partitions.values()), "state": str(state)}
    example = next((cells[key] for key in cells if cell_states[key].kind == Kind.CURRENT), None)
    return Picture(partitions, checks, totals, example)


def _by_partition(states: States, table: Table, cells: dict[Key, Cell]) -> dict[Partition, Shown]:
    grouped = defaultdict(list)
    for key in cells:
        dimensions = {"campaign": "".join(key.campaigns), "month": key.month}
        grouped[Partition(**{name: dimensions[name] for name in table.partitioning.backfills})].append(key)
    partitions = {}
    for partition, keys in grouped.items():
        facts = [cells[key].facts for key in keys]
        state = worst(states.cells(table)[key] for key in keys)
        fingerprints = [one.get("fingerprint", "") for one in facts]
        partitions[partition] = Shown(
            state, fingerprints, sum(one.get("rows", 0) for one in facts), cell_values(states.lake, facts[0])
        )
    return partitions


def _by_leading_campaign(states: States, table: Table, cells: dict[Key, Cell]) -> dict[Partition, Shown]:
    partitions = {}
    for key, cell in cells.items():
        facts = cell.facts
        for name in key.campaigns:
            led = facts.get("led_by", {}).get(name, {"rows": 0, "by_tau": []})
            if led["rows"] or key.month in states.saved.months(name):
                values = {**cell_values(states.lake, facts), "co_urls": sum(led["by_tau"])}
                partitions[Partition(name, key.month)] = Shown(
                    states.cells(table)[key], [facts.get("fingerprint", "")], led["rows"], values
                )
    for name, counts in counts_led_by(cells.values()).items():
        if name in states.lake.campaigns:
            title = f"Co-URLs led by {name}, all months" + " (simulated data)" * states.lake.campaigns[name].simulated
            last = max(one for one, shown in partitions.items() if one.campaign == name and shown.rows)
            partitions[last].values["histogram"] = {
                "counts": counts,
                "title": title,
                "unit": "minutes between two shares of a link",
            }
    return partitions


def whole_pictures(states: States) -> dict[Table, Picture]:
    """Of every table, with the partitions that hold nothing."""
    months = held_months(states.lake)
    pictures = {table: picture_of(states, table) for table in TABLES.values()}
    for table, picture in pictures.items():
        backfills = table.partitioning.backfills
        campaigns = list(states.lake.campaigns) if "campaign" in backfills else [""]
        for name in campaigns if backfills else ():
            empty = EMPTY._replace(state=_state_of_nothing(states, picture, name))
            for month in months if "month" in backfills else [""]:
                picture.partitions.setdefault(Partition(name, month), empty)
    return pictures


def _state_of_nothing(states: States, picture: Picture, campaign: str) -> State:
    """A partition without posts is as up to date as its campaign's dumps, once the table is built for that campaign."""
    is_built = [shown.state.is_built for one, shown in picture.partitions.items() if one.campaign == campaign]
    if campaign and (any(is_built) or not is_built):
        return states.dumps(campaign)
    return State(Kind.CURRENT if any(is_built) else Kind.UNBUILT)
