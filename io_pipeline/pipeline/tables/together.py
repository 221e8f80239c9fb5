"""Reads several campaigns' tables as one, with each post and each account counted once."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from io_pipeline.errors import CannotRun
from io_pipeline.lake.campaigns import by_first_exposure
from io_pipeline.lake.database import Database
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import define_posts
from io_pipeline.pipeline.declaration import Read, Table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts, profiles
from io_pipeline.pipeline.tables.shares import account_activity, url_shares

if TYPE_CHECKING:
    import pyarrow as pa

# Counts a table's rows again from the views `posts` and `url_shares`.
Recount = Callable[[Inputs, Database], "pa.Table"]


def together(*others: Table, **cells: Any) -> list[Read]:
    """The inputs that this module's functions read, and any others, all of the same campaigns and months."""
    return [Read(table, **cells) for table in (posts, profiles, url_shares, account_activity, *others)]


def collections(lake: Lake) -> list[str]:
    names = [name for name, campaign in lake.campaigns.items() if campaign.role == "unlabelled"]
    if not names:
        raise CannotRun("it has no unlabelled campaign. Add one: io-pipeline add NAME PATH --role unlabelled")
    return names


def months_of(inputs: Inputs, campaigns: Sequence[str]) -> list[str]:
    return sorted({key.month for key in inputs.keys(posts, campaigns)})


def open_posts(inputs: Inputs, campaigns: Sequence[str], months: Sequence[str] | None = None) -> Database:
    """`posts` and `url_shares` as if these campaigns were the only ones."""
    database = inputs.connect()
    post_files = inputs.files(posts, campaigns, months)
    share_files = inputs.files(url_shares, campaigns, months)
    define_posts(database, inputs.in_precedence(campaigns), post_files, share_files)
    return database


def attach_memberships(
    inputs: Inputs, database: Database, campaigns: Sequence[str], months: Sequence[str] | None = None
) -> None:
    """Define `memberships`: the one campaign that each account counts for."""
    database.bind(campaign_order=by_first_exposure(inputs.campaigns[name] for name in campaigns))
    activity = inputs.files(account_activity, campaigns, months)
    database.attach("account_activity_held", activity, like="account_activity_cells")
    database.attach("profiles", inputs.files(profiles, campaigns))
    database.table("features/memberships")


def attach_summed(
    inputs: Inputs,
    database: Database,
    table: Table,
    campaigns: Sequence[str],
    months: Sequence[str] | None = None,
    recount: Recount | None = None,
) -> None:
    """Define a table that is kept by campaign and month, over all these campaigns.

    A cell counts what its own campaign holds. So the months in which campaigns repeat each other's posts
    are counted again from the resolved posts, by default with the SQL file that has the table's name.
    """
    contested = []
    if len(campaigns) > 1:
        with open_posts(inputs, campaigns, months) as everything:
            contested = [month for (month,) in everything.run("features/contested_months").fetchall()]
    held = {key.month for key in inputs.keys(table, campaigns, months)}
    files = inputs.files(table, campaigns, sorted(held - set(contested)))
    if files and not contested:
        database.attach(table.name, files)
        return
    with open_posts(inputs, campaigns, contested) as resolved:
        rows = recount(inputs, resolved) if recount else resolved.arrow(f"features/{table.name}")
    database.register(f"{table.name}_recounted", rows)
    database.attach(f"{table.name}_stored", files)
    database.union(table.name, f"{table.name}_recounted", *([f"{table.name}_stored"] if files else []))
