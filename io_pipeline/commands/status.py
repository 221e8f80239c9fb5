"""`io-pipeline status`."""

from io_pipeline.commands.summary import print_caveats, print_table, total
from io_pipeline.errors import printable
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.catalog import TABLES, TARGETS
from io_pipeline.pipeline.states import Kind, States


def main() -> None:
    lake = Lake(Home.locate())
    print(f"Home: {lake.home.root}\n")
    if not lake.campaigns:
        print("No campaigns yet. Start with io-pipeline add, or io-pipeline demo.")
        return
    states = States(lake)
    columns = ["campaign", "role", "months", "posts", "rejected", "URL shares", "unexpanded", "tables"]
    print_table(columns, [_row(states, name) for name in lake.campaigns])
    print_caveats(lake, list(lake.campaigns))
    print()
    for target in TARGETS:
        if target != "tables":
            print(printable(f"{target}: {states.target(target)}"))
    for table in TABLES.values():
        for path in states.damaged_files(table):
            print(printable(f"{path} is {Kind.DAMAGED}. To rebuild it: io-pipeline run {table.target}"))


def _row(states: States, name: str) -> list[object]:
    lake = states.lake
    months = lake.months(name)
    shares = total(lake, "url_shares", name, "rows")
    return [
        name,
        lake.campaigns[name].role,
        f"{len(months)} ({months[0]} to {months[-1]})" if months else "",
        total(lake, "posts", name, "rows"),
        Manifest(lake, name).totals()["rejected"],
        shares,
        f"{total(lake, 'url_shares', name, 'unexpanded') / shares:.1%}" if shares else "",
        printable(str(states.campaign(name, TARGETS["tables"]))),
    ]
