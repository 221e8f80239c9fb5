"""Builds the report: one HTML file that loads nothing from anywhere."""

import base64
import hashlib
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, StrictUndefined

from io_pipeline.evaluation.plots import as_png
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.database import Database
from io_pipeline.lake.files import write_text
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.catalog import STUDIES, TARGETS
from io_pipeline.pipeline.states import Kind, States
from io_pipeline.pipeline.tables.ranking import FUSED
from io_pipeline.pipeline.tables.scores_study import BY_CHANCE, CAUTION, NOT_ATTRIBUTION
from io_pipeline.report.accounts import account_details, account_table
from io_pipeline.report.briefs import Brief, read_briefs
from io_pipeline.report.calendar import CITIES
from io_pipeline.report.captions import STUDY_CAPTIONS
from io_pipeline.report.clusters import cluster_data
from io_pipeline.report.evidence import ACCOUNT, fairness_note
from io_pipeline.report.figures import interarrival_plot
from io_pipeline.report.listings import LISTINGS
from io_pipeline.report.overview import overviews
from io_pipeline.report.payload import Numbering, as_json, size_of
from io_pipeline.settings import describe_overrides

# Each may use the ones before it.
_SCRIPTS = ("elements", "address", "data", "charts", "verdicts", "account_list", "account", "cluster", "main")
# A file that mail servers accept, and that a browser opens at once.
_DATA_BYTES = 18_500_000
# However large the table of accounts, the leading ones have their posts.
_LEAST_DETAIL_BYTES = 3_000_000


def _asset(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


def _timing_picture(lake: Lake, is_simulated: bool) -> str | None:
    if not (figure := interarrival_plot(lake)):
        return None
    return f"data:image/png;base64,{base64.b64encode(as_png(figure, is_simulated)).decode()}"


def _studies(states: States) -> dict[str, dict[str, Any]]:
    return {
        target: {
            **facts,
            "caption": STUDY_CAPTIONS.get(target, ""),
            "is_stale": states.table(study).kind != Kind.CURRENT,
            "made_with": describe_overrides(facts["overrides"]),
        }
        for target, study in STUDIES.items()
        if (facts := states.stored(study).facts)
    }


def _campaigns(lake: Lake, states: States) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "role": campaign.role,
            "months": lake.months(name),
            "state": states.campaign(name, TARGETS["tables"]),
            **Manifest(lake, name).totals(),
        }
        for name, campaign in lake.campaigns.items()
    ]


def _data(database: Database, scores: pd.DataFrame, briefs: list[Brief]) -> dict[str, Any]:
    """What the scripts draw their pages from."""
    numbering = Numbering(scores)
    changes = [(tuple(row[key] for key in ACCOUNT), row["change"]) for row in database.rows("report/changes")]
    data = {
        "accounts": account_table(scores),
        "changes": {numbering.rows[account]: change for account, change in changes if account in numbering.rows},
        "clusters": cluster_data(briefs, numbering),
        "listings": {
            name: {"title": one.title, "caption": one.caption, "columns": one.columns} for name, one in LISTINGS.items()
        },
        "zones": list(CITIES.items()),
    }
    room_bytes = max(_DATA_BYTES - size_of(data) - numbering.text_bytes, _LEAST_DETAIL_BYTES)
    ties = database.frame("report/ties")
    details = account_details(database, scores, ties, numbering, room_bytes) if len(scores) else {}
    return data | {"details": details, "texts": list(numbering.texts)}


def write_report(lake: Lake) -> Path:
    is_simulated = any(campaign.simulated for campaign in lake.campaigns.values())
    states = States(lake)
    studies = _studies(states)
    leaks = list(dict.fromkeys(leak for study in studies.values() for leak in study["leaks"]))
    scoring = studies.pop("scores", {})
    with open_views(lake) as database:
        scores = database.frame("report/scores")
        briefs = read_briefs(database)
        rejected = database.run("report/rejected").fetchall()
        data = _data(database, scores, briefs)
    is_fused = scores["method"] == FUSED
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    template = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(
        _asset("page.html")
    )
    page = template.render(
        made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        is_simulated=is_simulated,
        caution=CAUTION,
        not_attribution=NOT_ATTRIBUTION if not is_fused.all() else None,
        said_elsewhere=(CAUTION, NOT_ATTRIBUTION, BY_CHANCE),
        by_chance=BY_CHANCE,
        fairness=fairness_note(lake) if is_fused.any() else None,
        collections=overviews(lake, scores, briefs, scoring),
        scoring=scoring,
        detailed=len(data["details"]),
        flagged_without_details=(scores["flagged"] & ~scores.index.isin(data["details"])).sum(),
        leaks=leaks,
        timing_state=states.target("coordination"),
        is_audited=bool(studies) or is_fused.any(),
        studies=studies,
        campaigns=_campaigns(lake, states),
        rejected=rejected,
        interarrival=_timing_picture(lake, is_simulated),
        data=as_json(data),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    path = lake.home.reports / "report.html"
    write_text(path, page)
    return path
