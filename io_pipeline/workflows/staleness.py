"""In a few words, whether each thing in the lake is what a run would give now."""

import re
import sys

from io_pipeline.coordination.edges import are_edges_current
from io_pipeline.coordination.histograms import stale_histogram_months
from io_pipeline.errors import CannotRun, UserError
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.ingest.tables import stale_months
from io_pipeline.lake.lake import Lake
from io_pipeline.settings import describe_overrides
from io_pipeline.workflows.campaigns import is_read
from io_pipeline.workflows.targets import STUDIES

CURRENT, UNBUILT = "up to date", "not built"


def campaign_state(lake: Lake, name: str) -> str:
    try:
        if not is_read(lake, name):
            is_new = not (Manifest(lake, lake.campaigns[name]).exists or lake.months(name))
            return UNBUILT if is_new else "stale: its files or options changed"
    except UserError as error:
        return f"stale: {error}"
    months = stale_months(lake, name)
    return f"stale: {len(months)} month(s)" if months else CURRENT


def coordination_state(lake: Lake) -> str:
    if not (lake.keys("co_url_histograms", "month") or lake.cell("censored_edges").path.exists()):
        return UNBUILT
    if waiting := [name for name in lake.campaigns if campaign_state(lake, name) != CURRENT]:
        return f"stale: waits for {', '.join(waiting)}"
    if months := stale_histogram_months(lake):
        return f"stale: {len(months)} month(s)"
    return CURRENT if are_edges_current(lake) else "stale: the edges"


def study_state(lake: Lake, target: str) -> str:
    """A result is judged by the settings that it was run with."""
    facts = STUDIES[target].cell_in(lake).facts
    overrides = facts.get("overrides", {})
    try:
        is_current = STUDIES[target](Lake(lake.home, overrides) if overrides else lake).recall()
    except CannotRun as reason:
        return f"{'stale, and ' if facts else ''}cannot run: {reason}"
    except UserError as error:
        return f"{'stale' if facts else UNBUILT}: {error}"
    if not is_current:
        return "stale" if facts else UNBUILT
    own = {section: values for section, values in overrides.items() if section in STUDIES[target].sections}
    return CURRENT + (f", with {' '.join(describe_overrides(own))}" if own else "")


def warn_if_stale(lake: Lake, query: str) -> None:
    """Name what the views in a query draw on that is not up to date."""
    views = set(re.findall(r"\w+", query.lower()))
    states: dict[str, str] = {}
    if views & {"posts", "url_shares", "rejected_rows", "accounts"}:
        states |= {name: campaign_state(lake, name) for name in lake.campaigns}
    if views & {"co_url_histograms", "censored_edges"}:
        states["coordination"] = coordination_state(lake)
    if "metrics" in views:
        states |= {name: study_state(lake, name) for name, study in STUDIES.items() if study.cell_in(lake).facts}
    if views & {"account_scores", "account_ties", "clusters", "co_shares"}:
        states["scores"] = study_state(lake, "scores")
    if stale := [name for name, state in states.items() if not state.startswith((CURRENT, "cannot"))]:
        print(f"Not up to date: {', '.join(stale)}. See io-pipeline status.", file=sys.stderr)
