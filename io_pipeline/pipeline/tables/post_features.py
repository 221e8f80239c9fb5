"""The features of single posts, which the content study and scoring read."""

from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Facts
from io_pipeline.lake.database import Database
from io_pipeline.lookups.domain_lists import domain_table, list_files
from io_pipeline.lookups.languages import in_languages
from io_pipeline.lookups.lexicon import lexicon_table, lexicon_versions
from io_pipeline.pipeline.declaration import BY_CAMPAIGN_AND_MONTH, WHOLE, Read, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts
from io_pipeline.pipeline.tables.shares import SQL_WORKERS, url_shares
from io_pipeline.pipeline.tables.together import attach_memberships, attach_summed

if TYPE_CHECKING:
    import pyarrow as pa


@table(
    WHOLE,
    "content",
    settings=["content.domain_lists"],
    campaigns=lambda lake: [],
    outside=lambda lake, key: list_files(lake),
)
def site_categories(inputs: Inputs, target: Path) -> Facts:
    """Which websites are news, political, left, right, local and so on: a built-in list, and content.domain_lists."""
    import pyarrow.parquet as pq

    sites = domain_table(inputs.outside)
    pq.write_table(sites, target)
    return {"rows": len(sites)}


SITE_CATEGORIES = Read(site_categories, campaigns=lambda lake, key: [])


def _attach_lookups(inputs: Inputs, database: Database) -> None:
    database.register("lexicon", lexicon_table())
    database.attach("domain_lists", inputs.files(site_categories))


@table(
    BY_CAMPAIGN_AND_MONTH,
    "content",
    inputs=[posts, url_shares, SITE_CATEGORIES],
    outside=lambda lake, key: lexicon_versions(),
    workers=SQL_WORKERS,
)
def post_features(inputs: Inputs, target: Path) -> Facts:
    """One row per post and link: its words, tone, time and kind of website."""
    with inputs.connect() as database:
        database.attach("posts", inputs.files(posts))
        database.attach("url_shares", inputs.files(url_shares))
        _attach_lookups(inputs, database)
        return {"rows": database.write("features/post_features", target)}


def _recount(inputs: Inputs, database: Database) -> "pa.Table":
    _attach_lookups(inputs, database)
    return database.arrow("features/post_features")


def read_post_rows(
    inputs: Inputs, campaigns: list[str], month: str, reddit_kinds: list[str], languages: list[str], shared: list[Path]
) -> "pa.Table":
    """One month's rows in a fixed order. `shared` says which campaign an account of several counts for."""
    with inputs.connect() as database:
        attach_memberships(inputs, database, campaigns, [month])
        attach_summed(inputs, database, post_features, campaigns, [month], _recount)
        database.attach("shared_accounts", shared)
        rows = database.arrow("content/rows", reddit_kinds=reddit_kinds)
    return in_languages(rows, languages) if languages and len(rows) else rows
