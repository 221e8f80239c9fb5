"""What a reader of the views must be told: what is stale, what is missing, and what was made with --set."""

import re
import sys
from collections.abc import Iterable

from io_pipeline.errors import printable
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.catalog import BEHIND_VIEWS
from io_pipeline.pipeline.states import Kind, State, States, worst


def notices(lake: Lake, views: Iterable[str]) -> list[str]:
    states = States(lake)
    found: dict[str, State] = {}
    for view in views:
        for table in BEHIND_VIEWS.get(view, []):
            if table.target == "tables":
                found |= {
                    name: worst([states.campaign(name, [table]), *filter(None, [found.get(name)])])
                    for name in lake.campaigns
                }
            elif view != "metrics" or states.stored(table).exists:
                found[table.target] = states.table(table)
    stale = [name for name, state in found.items() if state.kind not in (Kind.CURRENT, Kind.REFUSED)]
    lines = [f"Not up to date: {', '.join(stale)}. See io-pipeline status."] if stale else []
    return lines + [f"{name} was made with {state.overrides}." for name, state in found.items() if state.overrides]


def warn_of(lake: Lake, query: str) -> None:
    """About the views that a query names."""
    for line in notices(lake, dict.fromkeys(re.findall(r"\w+", query.lower()))):
        print(printable(line), file=sys.stderr)
