"""The targets of `io-pipeline run`, and which partitions of them are stale."""

from io_pipeline.coordination.histograms import uncounted_months
from io_pipeline.ingest.tables import CELL_TABLES, stale_months
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.accounts import AccountsStudy
from io_pipeline.workflows.content import ContentStudy
from io_pipeline.workflows.graph import GraphEncodingSearch, GraphStudy, GraphSweeps
from io_pipeline.workflows.scores import Scoring
from io_pipeline.workflows.study import Study
from io_pipeline.workflows.text import TextStudy

STUDIES: dict[str, type[Study]] = {
    study.target: study
    for study in (GraphStudy, GraphSweeps, GraphEncodingSearch, ContentStudy, AccountsStudy, TextStudy, Scoring)
}
TARGETS = ("tables", "coordination", *STUDIES)
# These take long or download a model, so they run only by name.
ON_REQUEST = ("graph_sweeps", "graph_encoding_search", "text")
_FEATURE_TABLES = {"content": ["post_features"], "accounts": ["account_habits", "account_clients"]}


def stale_cells(lake: Lake, campaign: str, targets: set[str]) -> dict[str, list[str]]:
    """For each campaign x month asset that the targets need, the months to build."""
    months = stale_months(lake, campaign)
    stale = dict.fromkeys(("posts", *CELL_TABLES), months)
    # Scoring without labels needs neither co-URLs nor features.
    if "scores" in targets and Scoring(lake).campaigns:
        targets = targets | {"coordination", *_FEATURE_TABLES}
    if "coordination" in targets or any(target.startswith("graph") for target in targets):
        stale["co_url_histograms"] = uncounted_months(lake, campaign)
    for target, tables in _FEATURE_TABLES.items():
        if target in targets:
            stale |= {table: stale_months(lake, campaign, (table,)) for table in tables}
    return {asset: months for asset, months in stale.items() if months}
