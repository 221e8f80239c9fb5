"""The sums behind each account's features, which the accounts study and scoring read."""

from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Facts
from io_pipeline.lake.database import Database
from io_pipeline.lookups.clients import REGULAR, is_fake
from io_pipeline.lookups.lexicon import lexicon_table, lexicon_versions
from io_pipeline.pipeline.declaration import BY_CAMPAIGN_AND_MONTH, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts
from io_pipeline.pipeline.tables.shares import SQL_WORKERS
from io_pipeline.pipeline.tables.together import attach_memberships, attach_summed

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# The query for habits keeps every word in memory, so many posts are taken a few accounts at a time.
POSTS_PER_SLICE = 150_000
# Each slice scans all the posts again.
_MAX_SLICES = 24


def _sum_habits(database: Database, post_count: int) -> "pa.Table":
    """From the view `unsliced_posts`."""
    import pyarrow as pa

    database.register("lexicon", lexicon_table())
    slices = min(1 + post_count // POSTS_PER_SLICE, _MAX_SLICES)
    parts = []
    for number in range(slices):
        database.bind(slices=slices, slice=number)
        database.view("features/account_slice", "posts")
        parts.append(database.arrow("features/account_habits"))
    return pa.concat_tables(parts)


@table(
    BY_CAMPAIGN_AND_MONTH, "accounts", inputs=[posts], outside=lambda lake, key: lexicon_versions(), workers=SQL_WORKERS
)
def account_habits(inputs: Inputs, target: Path) -> Facts:
    """One row per account, with its sums of words, punctuation, mentions and posts in each hour."""
    cell = inputs.cell(posts)
    with inputs.connect() as database:
        database.attach("unsliced_posts", [cell.path])
        database.register("parts", _sum_habits(database, cell.facts.get("rows", 0)))
        return {"rows": database.write("staging/combined", target)}


@table(BY_CAMPAIGN_AND_MONTH, "accounts", inputs=[posts], workers=SQL_WORKERS)
def account_clients(inputs: Inputs, target: Path) -> Facts:
    """One row per account and app that it posted through."""
    with inputs.connect() as database:
        database.attach("posts", inputs.files(posts))
        return {"rows": database.write("features/account_clients", target)}


def _recount_habits(inputs: Inputs, database: Database) -> "pa.Table":
    database.view("views/posts", "unsliced_posts")
    return _sum_habits(database, len(database.connection.table("posts_cells")))


def read_account_rows(inputs: Inputs, campaigns: list[str]) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """Each account's features, and its posts by month and client."""
    import pyarrow as pa

    from io_pipeline.studies.accounts.features import finish_features

    with inputs.connect() as database:
        attach_memberships(inputs, database, campaigns)
        attach_summed(inputs, database, account_habits, campaigns, recount=_recount_habits)
        attach_summed(inputs, database, account_clients, campaigns)
        names = [name for (name,) in database.run("accounts/client_names").fetchall()]
        columns = [names, [is_fake(name) for name in names], [name in REGULAR for name in names]]
        schema = pa.schema({"client": pa.string(), "is_fake": pa.bool_(), "is_regular": pa.bool_()})
        database.register("clients", pa.table(columns, schema=schema))
        return finish_features(database.frame("accounts/features")), database.frame("accounts/client_use")
