"""Connections on which the lake's cells appear as the views that users and studies query."""

from collections.abc import Iterable
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.lake.cells import Cell
from io_pipeline.lake.database import Database
from io_pipeline.lake.lake import Lake

CLUSTER_VIEWS = (
    "cluster_reasons", "cluster_traces", "cluster_content", "cluster_targets", "cluster_acts", "cluster_days",
    "cluster_hours", "cluster_links",
)  # fmt: skip
VIEWS = (
    "posts", "url_shares", "rejected_rows", "accounts", "co_url_histograms", "censored_edges", "metrics",
    "account_scores", "account_ties", "clusters", "co_shares", "bursts", "score_changes", *CLUSTER_VIEWS,
)  # fmt: skip
# Files beside a table's own, which a cell has only if it has something to say.
_PARTS = {
    **dict.fromkeys(["burst_cells", "told_ties"], "account_ties"),
    **dict.fromkeys(["overt_clusters", "score_changes", *CLUSTER_VIEWS], "account_scores"),
}


def define_posts(database: Database, precedence: list[str], posts: list[Path], url_shares: list[Path]) -> None:
    """`posts` and `url_shares` from some campaigns' cells. A repeated post goes to the campaign that comes first."""
    database.bind(precedence=precedence)
    database.attach("posts_cells", posts)
    database.attach("url_shares_cells", url_shares)
    database.view("views/repeated_posts")
    database.view("views/posts")
    database.view("views/url_shares")


def _sound_files(cells: Iterable[Cell]) -> list[Path]:
    files = []
    for cell in cells:
        if cell.is_damaged:
            raise UserError(f"{cell.path} is damaged. To rebuild it: io-pipeline run")
        if cell.path.exists():
            files.append(cell.path)
    return files


def open_views(lake: Lake) -> Database:
    """Every public view, over all registered campaigns."""
    names = list(lake.campaigns)
    collections = [name for name in names if lake.campaigns[name].role == "unlabelled"]
    held = [{"campaign": name, "month": month} for name in names for month in lake.months(name)]
    cells = {
        "rejected_rows": [cell for name in names for cell in lake.cells("rejected_rows", "source=*", campaign=name)],
        "profiles": [cell for name in names for cell in lake.cells("profiles", "source=*", campaign=name)],
        "histogram_cells": lake.cells("co_url_histograms", "month=*"),
        "censored_edges": [lake.cell("censored_edges")],
        "metrics": lake.cells("metrics", "study=*/target=*"),
    }
    scored = {
        table: [lake.cell(table, campaign=name) for name in collections] for table in ("account_scores", "account_ties")
    }
    cells["score_cells"] = scored["account_scores"]
    cells["account_ties"] = scored["account_ties"]
    cells["paired_shares"] = [lake.cell("paired_shares", campaign=name) for name in collections]

    database = lake.connect()
    posts = _sound_files(lake.cell("posts", **keys) for keys in held)
    url_shares = _sound_files(lake.cell("url_shares", **keys) for keys in held)
    define_posts(database, names, posts, url_shares)
    database.bind(roles=[lake.campaigns[name].role for name in names])
    for table, own in cells.items():
        is_scores = table == "score_cells"
        database.attach(table, _sound_files(own), like="account_scores" if is_scores else None, by_name=is_scores)
    for part, table in _PARTS.items():
        database.attach(part, filter(Path.exists, (cell.path.with_stem(part) for cell in scored[table])))
    database.view("views/account_scores")
    database.run("views/co_shares_between")
    for view in ("views/accounts", "views/co_url_histograms", "views/clusters", "views/co_shares", "views/bursts"):
        database.view(view)
    return database
