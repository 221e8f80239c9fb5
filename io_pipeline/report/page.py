"""Builds the report: one HTML file that loads nothing from anywhere."""

import base64
import hashlib
import json
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import as_png
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.files import write_text
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.catalog import STUDIES, TARGETS
from io_pipeline.pipeline.states import Kind, States
from io_pipeline.pipeline.tables.ranking import FUSED
from io_pipeline.pipeline.tables.scores_study import CAUTION, NOT_ATTRIBUTION
from io_pipeline.report.accounts import account_data
from io_pipeline.report.evidence import fairness_note
from io_pipeline.report.figures import CLUSTERS_SHOWN, interarrival_plot, network_picture
from io_pipeline.settings import describe_overrides


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _picture(figure: Figure | None, is_simulated: bool) -> str | None:
    return (
        None if figure is None else f"data:image/png;base64,{base64.b64encode(as_png(figure, is_simulated)).decode()}"
    )


def _bars(timeline: list[tuple[Any, int]]) -> dict[str, Any]:
    """For an SVG whose units are weeks and hundredths of the busiest week."""
    first, last, most = timeline[0][0], timeline[-1][0], max(posts for _, posts in timeline)
    bars = [((week - first).days // 7, round(100 * posts / most, 1)) for week, posts in timeline]
    return {"first": first, "last": last, "most": most, "weeks": bars[-1][0] + 1, "bars": bars}


def write_report(lake: Lake) -> Path:
    is_simulated = any(campaign.simulated for campaign in lake.campaigns.values())
    states = States(lake)
    studies = {
        target: {
            **facts,
            "is_stale": states.table(study).kind != Kind.CURRENT,
            "made_with": describe_overrides(facts["overrides"]),
        }
        for target, study in STUDIES.items()
        if (facts := states.stored(study).facts)
    }
    leaks = list(dict.fromkeys(leak for study in studies.values() for leak in study["leaks"]))
    campaigns = [
        {
            "name": name,
            "role": one.role,
            "months": lake.months(name),
            "state": states.campaign(name, TARGETS["tables"]),
            **Manifest(lake, name).totals(),
        }
        for name, one in lake.campaigns.items()
    ]
    with open_views(lake) as database:
        scores = database.frame("report/scores")
        result = database.run("report/clusters", limit=CLUSTERS_SHOWN)
        clusters = [
            dict(zip([column[0] for column in result.description], row, strict=True)) for row in result.fetchall()
        ]
        rejected, ties = database.run("report/rejected").fetchall(), database.frame("report/ties")
        data = account_data(database, scores) if len(scores) else None
    script, is_fused = _asset("report.js"), scores["method"] == FUSED
    page = (
        Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        .from_string(_asset("report.html"))
        .render(
            made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
            is_simulated=is_simulated,
            caution=CAUTION,
            not_attribution=NOT_ATTRIBUTION if not is_fused.all() else None,
            fairness=fairness_note(lake) if is_fused.any() else None,
            scoring=studies.pop("scores", None),
            review=[
                line
                for name in lake.campaigns
                for line in lake.cell("ranked_accounts", campaign=name).facts.get("review", [])
            ],
            leaks=leaks,
            timing_state=states.target("coordination"),
            is_audited=bool(studies) or is_fused.any(),
            studies=studies,
            campaigns=campaigns,
            rejected=rejected,
            clusters=[
                {**cluster, "timeline": _bars(cluster["timeline"])} for cluster in clusters if cluster["timeline"]
            ],
            interarrival=_picture(interarrival_plot(lake), is_simulated),
            network=_picture(
                network_picture(scores, ties, [(one["campaign"], one["cluster"]) for one in clusters]), is_simulated
            ),
            # With every < escaped, no post can close the script element that holds it.
            data=data and json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    write_text(path := lake.home.reports / "report.html", page)
    return path
