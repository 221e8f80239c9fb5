"""The links in each month of a campaign's posts, and each account's counts."""

from pathlib import Path

from io_pipeline.ingest.domains import is_shortener, registered_domain
from io_pipeline.ingest.links import identify_links
from io_pipeline.lake.cells import Facts
from io_pipeline.pipeline.declaration import BY_CAMPAIGN_AND_MONTH, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import link_expansions, posts

# One cell's query is planned on one core while the other's runs.
SQL_WORKERS = 2


@table(
    BY_CAMPAIGN_AND_MONTH, "tables", inputs=[posts, link_expansions], settings=["links.shorteners"], workers=SQL_WORKERS
)
def url_shares(inputs: Inputs, target: Path) -> Facts:
    """One row per post and link in it. Links are cleaned, so that two spellings of one address agree."""
    import pyarrow as pa

    with inputs.connect() as database:
        database.attach("posts", inputs.files(posts))
        expansions = inputs.cell(link_expansions)
        database.attach("link_expansions", [expansions.path] if expansions.facts.get("rows") else [])
        database.table("features/links")
        identify_links(database)
        database.table("features/resolved_links")
        hosts = [host for (host,) in database.run("features/hosts").fetchall()]
        shortened = [is_shortener(host, inputs.settings.links.shorteners) for host in hosts]
        domains = [
            None if is_short else registered_domain(host) for host, is_short in zip(hosts, shortened, strict=True)
        ]
        schema = pa.schema({"host": pa.string(), "domain": pa.string(), "is_shortened": pa.bool_()})
        database.register("hosts", pa.table([hosts, domains, shortened], schema=schema))
        rows = database.write("features/url_shares", target)
        database.attach("url_shares", [target])
        return {"rows": rows, **database.row("features/share_counts")}


@table(BY_CAMPAIGN_AND_MONTH, "tables", inputs=[url_shares], workers=SQL_WORKERS)
def domain_counts(inputs: Inputs, target: Path) -> Facts:
    """One row per account and website, with how often the account linked to it."""
    with inputs.connect() as database:
        database.attach("url_shares", inputs.files(url_shares))
        return {"rows": database.write("features/domain_counts", target)}


@table(BY_CAMPAIGN_AND_MONTH, "tables", inputs=[posts, url_shares], workers=SQL_WORKERS)
def account_activity(inputs: Inputs, target: Path) -> Facts:
    """One row per account, with its numbers of posts, reposts and links."""
    with inputs.connect() as database:
        database.attach("posts", inputs.files(posts))
        database.attach("url_shares", inputs.files(url_shares))
        return {"rows": database.write("features/account_activity", target)}
