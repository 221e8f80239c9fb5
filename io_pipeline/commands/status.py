"""`io-pipeline status`."""

from io_pipeline.commands.summary import print_caveats, print_table, total
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.staleness import campaign_state, coordination_state, study_state
from io_pipeline.workflows.targets import STUDIES


def main() -> None:
    lake = Lake(Home.locate())
    print(f"Home: {lake.home.root}\n")
    if not lake.campaigns:
        print("No campaigns yet. Start with io-pipeline add, or io-pipeline demo.")
        return
    columns = ["campaign", "role", "months", "posts", "rejected", "URL shares", "unexpanded", "tables"]
    print_table(columns, [_row(lake, name) for name in lake.campaigns])
    print_caveats(lake, list(lake.campaigns))
    print()
    states = {"coordination": coordination_state(lake)} | {target: study_state(lake, target) for target in STUDIES}
    for target, state in states.items():
        print(f"{target}: {state}")


def _row(lake: Lake, name: str) -> list[object]:
    months, shares = lake.months(name), total(lake, "url_shares", name, "rows")
    return [
        name,
        lake.campaigns[name].role,
        f"{len(months)} ({months[0]} to {months[-1]})" if months else "",
        total(lake, "posts", name, "rows"),
        Manifest(lake, lake.campaigns[name]).totals()["rejected"],
        shares,
        f"{total(lake, 'url_shares', name, 'unexpanded') / shares:.1%}" if shares else "",
        campaign_state(lake, name),
    ]
