"""A table as Dagster should show it: the state and the figures of each partition, and the results of its checks."""

from collections import defaultdict
from typing import Any, NamedTuple

from io_pipeline.assets.metadata import cell_values
from io_pipeline.assets.partitions import Partition
from io_pipeline.assets.specs import UP_TO_DATE
from io_pipeline.lake.cells import Cell
from io_pipeline.pipeline.declaration import BY_MONTH_ACROSS_CAMPAIGNS, Key, Table
from io_pipeline.pipeline.states import Kind, State, States, worst
from io_pipeline.pipeline.tables.coordination import counts_led_by


class Shown(NamedTuple):
    state: State
    fingerprints: list[str]
    rows: int
    values: dict[str, Any]


class Verdict(NamedTuple):
    passed: bool
    description: str
    is_warning: bool = True


class Picture(NamedTuple):
    # Without those that hold nothing.
    partitions: dict[Partition, Shown]
    checks: dict[str, Verdict]
    totals: dict[str, Any]
    # Any one that is up to date.
    example: Cell | None


def picture_of(states: States, table: Table) -> Picture:
    keys = states.cells(table)
    cells = {key: states.versions(table).cell(table, key) for key in keys}
    facts = {key: cell.facts for key, cell in cells.items()}
    if table.partitioning == BY_MONTH_ACROSS_CAMPAIGNS:
        partitions = _by_leading_campaign(states, keys, cells)
    else:
        partitions = {
            partition: Shown(
                worst(keys[key] for key in own),
                [facts[key].get("fingerprint", "") for key in own],
                sum(facts[key].get("rows", 0) for key in own),
                cell_values(states.lake, facts[own[0]]),
            )
            for partition, own in _grouped(table, list(keys)).items()
        }
    state = states.table(table)
    checks = {UP_TO_DATE: Verdict(state.kind not in (Kind.STALE, Kind.DAMAGED) and not _is_hindered(state), str(state))}
    for check, faults in states.faults(table).items():
        checks[check.name] = Verdict(not faults, "; ".join(faults[:20]), check.is_warning)
    totals = {"dagster/row_count": sum(one.get("rows", 0) for one in facts.values()), "state": str(state)}
    example = next((cells[key] for key in keys if keys[key].kind == Kind.CURRENT), None)
    return Picture(partitions, checks, totals, example)


def _is_hindered(state: State) -> bool:
    return state.kind == Kind.UNBUILT and bool(state.reason)


def _grouped(table: Table, keys: list[Key]) -> dict[Partition, list[Key]]:
    grouped = defaultdict(list)
    for key in keys:
        values = {"campaign": "".join(key.campaigns), "month": key.month}
        grouped[Partition(**{name: values[name] for name in table.partitioning.backfills})].append(key)
    return grouped


def _by_leading_campaign(states: States, keys: dict[Key, State], cells: dict[Key, Cell]) -> dict[Partition, Shown]:
    partitions = {}
    for key, state in keys.items():
        facts = cells[key].facts
        for name in key.campaigns:
            led = facts.get("led_by", {}).get(name)
            if led or key.month in states.saved.months(name):
                values = {**cell_values(states.lake, facts), "co_urls": sum(led["by_tau"]) if led else 0}
                partitions[Partition(name, key.month)] = Shown(
                    state, [facts.get("fingerprint", "")], led["rows"] if led else 0, values
                )
    for name, campaign in states.lake.campaigns.items():
        if counts := counts_led_by(list(cells.values()), name):
            title = f"Co-URLs led by {name}, all months" + " (simulated data)" * campaign.simulated
            last = max(partition for partition in partitions if partition.campaign == name)
            partitions[last].values["histogram"] = {
                "counts": counts,
                "title": title,
                "unit": "minutes between two shares of a link",
            }
    return partitions


def empty_partitions(states: States, table: Table, picture: Picture, months: list[str]) -> dict[Partition, Shown]:
    """Those with nothing to build. They are as up to date as their campaign's dumps, once the table is built for it."""
    backfills = table.partitioning.backfills
    if not backfills or states.table(table).kind == Kind.REFUSED:
        return {}
    empty: dict[Partition, Shown] = {}
    for name in states.lake.campaigns if "campaign" in backfills else [""]:
        own = [shown.state.kind for partition, shown in picture.partitions.items() if partition.campaign == name]
        state = states.dumps(name) if name else State(Kind.CURRENT if own else Kind.UNBUILT)
        if state.kind != Kind.UNBUILT and (not own or set(own) - {Kind.UNBUILT, Kind.REFUSED}):
            wanted = {Partition(name, month) for month in (months if "month" in backfills else [""])}
            empty |= dict.fromkeys(wanted - picture.partitions.keys(), Shown(state, [], 0, {}))
    return empty
