"""Connections on which the lake's cells appear as the views that users and studies query."""

from collections.abc import Iterable, Sequence

from io_pipeline.lake.cells import DATA_NAME
from io_pipeline.lake.database import Database
from io_pipeline.lake.lake import Lake

VIEWS = (
    "posts", "url_shares", "rejected_rows", "accounts", "co_url_histograms", "censored_edges", "metrics",
    "account_scores", "account_ties", "clusters", "co_shares",
)  # fmt: skip
SCORE_TABLES = ("account_scores", "account_ties", "paired_shares")


def open_posts(lake: Lake, campaigns: Iterable[str], months: Sequence[str] | None = None) -> Database:
    """`posts` and `url_shares` as if these campaigns were the only ones, with repeats between them resolved."""
    chosen = set(campaigns)
    ranked = [name for name in lake.campaigns if name in chosen]
    database = lake.connect()
    database.bind(precedence=ranked, roles=[lake.campaigns[name].role for name in ranked])
    for table in ("posts", "url_shares"):
        database.attach(f"{table}_cells", lake.files(table, ranked, months))
    for view in ("repeated_posts", "posts", "url_shares"):
        database.view(f"views/{view}")
    return database


def open_views(lake: Lake) -> Database:
    """Every public view, over all registered campaigns."""
    database = open_posts(lake, lake.campaigns)
    for table in ("rejected_rows", "profiles"):
        database.attach(table, lake.files(table, lake.campaigns))
    for alias, table in [
        ("histogram_cells", "co_url_histograms"),
        ("censored_edges", "censored_edges"),
        ("metrics", "metrics"),
    ]:
        database.attach(alias, sorted(lake.cell(table).folder.rglob(DATA_NAME)))
    collections = [name for name, campaign in lake.campaigns.items() if campaign.role == "unlabelled"]
    for table in SCORE_TABLES:
        database.attach(
            table, [path for name in collections if (path := lake.cell(table, campaign=name).path).exists()]
        )
    database.run("views/co_shares_between")
    for view in ("accounts", "co_url_histograms", "clusters", "co_shares"):
        database.view(f"views/{view}")
    return database
