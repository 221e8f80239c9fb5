"""The tables that follow from one `posts` cell alone: URL shares, counts and features."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.ingest.domains import is_shortener, registered_domain
from io_pipeline.ingest.expansions import expansions_cell
from io_pipeline.lake.campaigns import by_first_exposure
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.database import Database, sql_fingerprint
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_posts
from io_pipeline.lookups.tables import attach_lookups, lookups_fingerprint
from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track

if TYPE_CHECKING:
    import pyarrow as pa

CELL_TABLES = ("url_shares", "domain_counts", "account_activity")
# Tables by account whose queries keep every word of every post in memory.
_HOLD_EVERY_WORD = ("account_habits",)
POSTS_PER_SLICE, _MAX_SLICES = 150_000, 24
_LINK_SQL = ("macros/*", "features/links", "features/resolved_links", "features/url_shares")


def cell_fingerprint(lake: Lake, table: str, campaign: str, month: str) -> str:
    """What the cell's record would hold if it were built now."""
    return fingerprint(
        lake.cell("posts", campaign=campaign, month=month).facts.get("fingerprint"),
        expansions_cell(lake, campaign).facts.get("content"),
        lake.settings.links.shorteners,
        lookups_fingerprint(lake, table),
        sql_fingerprint(*_LINK_SQL, f"features/{table}"),
    )


def stale_months(lake: Lake, campaign: str, tables: tuple[str, ...] = CELL_TABLES) -> list[str]:
    return [
        month
        for month in lake.months(campaign)
        if not all(
            lake.cell(table, campaign=campaign, month=month).is_current(cell_fingerprint(lake, table, campaign, month))
            for table in tables
        )
    ]


def refresh_cell(lake: Lake, table: str, campaign: str, month: str) -> Facts:
    """Build one cell if it is stale. A month without posts has no cell."""
    posts = lake.cell("posts", campaign=campaign, month=month)
    if not posts.path.exists():
        return {"rows": 0}
    if table != "url_shares":
        refresh_cell(lake, "url_shares", campaign, month)

    def build(target: Path) -> Facts:
        with lake.connect() as database:
            database.attach("posts", [posts.path])
            if table == "url_shares":
                return _write_url_shares(lake, campaign, database, target)
            database.attach("url_shares", lake.files("url_shares", [campaign], [month]))
            attach_lookups(lake, database, table)
            if (slices := _slices(table, [posts])) == 1:
                return {"rows": database.write(f"features/{table}", target)}
            database.attach("unsliced_posts", [posts.path])
            database.register("parts", _rows_by_slice(database, table, slices))
            return {"rows": database.write("staging/combined", target)}

    cell = lake.cell(table, campaign=campaign, month=month)
    return cell.refresh(cell_fingerprint(lake, table, campaign, month), build)


def refresh_months(lake: Lake, table: str, campaign: str, months: list[str]) -> list[Facts]:
    # Two at a time: one cell's query is planned on one core while the other's runs.
    facts = ordered_map(partial(refresh_cell, lake, table, campaign), months, 2)
    return list(track(facts, table, total=len(months), unit=" months"))


def _slices(table: str, posts: list[Cell]) -> int:
    rows = sum(cell.facts.get("rows", 0) for cell in posts) if table in _HOLD_EVERY_WORD else 0
    return min(1 + rows // POSTS_PER_SLICE, _MAX_SLICES)


def _rows_by_slice(database: Database, table: str, slices: int) -> "pa.Table":
    """From `unsliced_posts`, a few accounts at a time. Each slice scans all the posts again."""
    import pyarrow as pa

    parts = []
    for number in range(slices):
        database.bind(slices=slices, slice=number)
        database.view("features/account_slice", "posts")
        parts.append(database.arrow(f"features/{table}"))
    return pa.concat_tables(parts)


def _write_url_shares(lake: Lake, campaign: str, database: Database, target: Path) -> Facts:
    import pyarrow as pa

    expansions = expansions_cell(lake, campaign).path
    database.attach("link_expansions", [expansions] if expansions.exists() else [])
    database.table("features/links")
    database.table("features/resolved_links")
    hosts = [host for (host,) in database.run("features/hosts").fetchall()]
    shortened = [is_shortener(host, lake.settings.links.shorteners) for host in hosts]
    domains = [None if is_short else registered_domain(host) for host, is_short in zip(hosts, shortened, strict=True)]
    schema = pa.schema({"host": pa.string(), "domain": pa.string(), "is_shortened": pa.bool_()})
    database.register("hosts", pa.table([hosts, domains, shortened], schema=schema))
    rows = database.write("features/url_shares", target)
    database.attach("url_shares", [target])
    return {"rows": rows, **database.row("features/share_counts")}


def attach_additive(
    lake: Lake, database: Database, campaigns: list[str], *tables: str, months: list[str] | None = None
) -> None:
    """Give `database` these tables over the campaigns, with every post counted once.

    A cell counts what its own campaign holds. So the months in which campaigns repeat each other's posts
    are counted again, by the same SQL, from the resolved posts.
    """
    with open_posts(lake, campaigns, months) as everything:
        contested = [month for (month,) in everything.run("features/contested_months").fetchall()]
    held = {month for campaign in campaigns for month in lake.months(campaign) if months is None or month in months}
    posts = [lake.cell("posts", campaign=name, month=month) for name in campaigns for month in contested]
    with open_posts(lake, campaigns, contested) as resolved:
        for table in tables:
            files = lake.files(table, campaigns, sorted(held - set(contested)))
            if files and not contested:
                database.attach(table, files)
                continue
            attach_lookups(lake, resolved, table)
            resolved.view("views/posts", "unsliced_posts")
            database.register(f"{table}_recounted", _rows_by_slice(resolved, table, _slices(table, posts)))
            database.attach(f"{table}_stored", files)
            database.union(table, f"{table}_recounted", *([f"{table}_stored"] if files else []))


def attach_memberships(lake: Lake, database: Database, campaigns: list[str]) -> None:
    """Define `memberships`: the one campaign that each account counts for."""
    database.bind(campaign_order=by_first_exposure(map(lake.campaign, campaigns)))
    database.attach("account_activity_held", lake.files("account_activity", campaigns), like="account_activity_cells")
    database.attach("profiles", lake.files("profiles", campaigns))
    database.table("features/memberships")
