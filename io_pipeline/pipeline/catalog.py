"""The list of all tables, and the targets that they make up."""

from io_pipeline.lake.views import CLUSTER_VIEWS
from io_pipeline.pipeline.declaration import BY_CAMPAIGN, Study, Table
from io_pipeline.pipeline.tables import (
    accounts,
    content,
    coordination,
    dumps,
    graph_studies,
    scores_study,
    shares,
    text,
)

# Whatever these rest on is found through their inputs.
_ENDS: list[Table] = [
    dumps.rejected_rows,
    dumps.profiles,
    shares.domain_counts,
    shares.account_activity,
    coordination.censored_edges,
    graph_studies.graph_study,
    graph_studies.censoring_sweeps,
    graph_studies.encoding_search,
    content.content_study,
    accounts.accounts_study,
    text.text_study,
    scores_study.scores_study,
]
# Each after its inputs.
TABLES = {table.name: table for end in _ENDS for table in end.lineage}
STUDIES = {table.target: table for table in _ENDS if isinstance(table, Study)}
TARGETS = {end.target: [table for table in TABLES.values() if table.target == end.target] for end in _ENDS}
# These take long or download a model, so they run only by name.
ON_REQUEST = ("graph_sweeps", "graph_encoding_search", "text")
_SCORED_VIEWS = ("account_scores", "score_changes", "account_ties", "clusters", "co_shares", "bursts", *CLUSTER_VIEWS)
# The tables behind each view.
BEHIND_VIEWS: dict[str, list[Table]] = {
    "posts": [dumps.posts],
    "url_shares": [shares.url_shares],
    "rejected_rows": [dumps.rejected_rows],
    "accounts": [dumps.posts, dumps.profiles],
    "co_url_histograms": [coordination.co_url_histograms],
    "censored_edges": [coordination.censored_edges],
    "metrics": list(STUDIES.values()),
    **{view: [scores_study.scores_study] for view in _SCORED_VIEWS},
}


def job_tables(target: str) -> list[Table]:
    """A job has one kind of partition, so it leaves out some of its target's tables, which its own then need."""
    if target in STUDIES:
        return [table for table in TARGETS[target] if not table.partitioning.backfills]
    tables = dict.fromkeys([*TARGETS["tables"], *TARGETS[target]])
    return [table for table in tables if table.partitioning.backfills != BY_CAMPAIGN.backfills]
