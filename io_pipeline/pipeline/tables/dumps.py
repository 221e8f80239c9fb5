"""What comes straight from a campaign's files: its posts, profiles and rejected rows, and where its short links lead."""

from functools import partial
from pathlib import Path

from io_pipeline.ingest.expansions import fetch_expansions, known_expansions
from io_pipeline.ingest.manifest import COUNTS, Manifest, describe_missing
from io_pipeline.ingest.redirect_cache import RedirectCache
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import BY_CAMPAIGN, BY_CAMPAIGN_AND_MONTH, BY_DUMP_FILE, Check, Key, table
from io_pipeline.pipeline.inputs import Inputs

_FILES_SHOWN = 50
_NAME_LENGTH = 60


def _manifest(lake: Lake, key: Key) -> Manifest:
    return Manifest(lake, key.campaigns[0])


def files_are_present(lake: Lake, key: Key, facts: Facts) -> list[str]:
    """Every file that was read is still there. The rows of one that is not are kept."""
    manifest = _manifest(lake, key)
    return [describe_missing(manifest)] if manifest.absent else []


def rows_are_accounted_for(lake: Lake, key: Key, facts: Facts) -> list[str]:
    """Each file's records = kept + duplicates + filtered + non-post + rejected, and the kept ones are all stored."""
    manifest = _manifest(lake, key)
    faults = []
    for dump in manifest.dumps():
        outcomes = sum(dump[count] for count in COUNTS[1:])
        if outcomes != dump["read"]:
            faults.append(f"{dump['name']} has {dump['read']:,} records, and {outcomes:,} are accounted for")
    stored = sum(manifest.posts(month).facts.get("rows", 0) for month in lake.months(manifest.campaign.name))
    if stored != (kept := manifest.totals()["kept"]):
        faults.append(f"{manifest.campaign.name} stores {stored:,} of {kept:,} posts")
    return faults


def keys_are_unique(lake: Lake, key: Key, facts: Facts) -> list[str]:
    """No cell holds a post twice, or outside its month."""
    return [f"{key.campaigns[0]} in {key.month}"] if facts.get("misplaced") else []


@table(
    BY_CAMPAIGN,
    "tables",
    outside=_manifest,
    checks=[Check(rows_are_accounted_for), Check(files_are_present, is_warning=True)],
)
def dump_files(inputs: Inputs, target: Path) -> Facts:
    """One row per file of a campaign, with what became of its records. Each partition gives a campaign's months and totals."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    from io_pipeline.ingest.posts import refresh_posts

    # Loaded anew each time: another run may have read the campaign while this one waited for the lock.
    reload = partial(Manifest, inputs.outside.lake, inputs.names[0])
    refresh_posts(reload(), inputs.code)
    manifest = reload()
    columns = ["format", *COUNTS]
    dumps = manifest.dumps()
    pq.write_table(pa.table({column: [dump[column] for dump in dumps] for column in ["name", *columns]}), target)
    files = [[dump["name"][-_NAME_LENGTH:], *map(dump.get, columns)] for dump in dumps[:_FILES_SHOWN]]
    months = manifest.lake.months(manifest.campaign.name)
    shown = {
        "months": f"{len(months)}, from {months[0]} to {months[-1]}" if months else "none",
        **manifest.totals(),
        "posts by month": {
            "columns": ["month", "posts"],
            "rows": [[month, manifest.posts(month).facts.get("rows")] for month in months],
        },
        "files": {"columns": ["file", *columns], "rows": files},
    }
    return {"rows": len(dumps), "shown": shown}


posts = dump_files.written_with(
    "posts",
    "One row per post, in the same columns whatever the source. Building any month reads the campaign's changed files.",
    BY_CAMPAIGN_AND_MONTH,
    checks=[Check(keys_are_unique)],
)
profiles = dump_files.written_with("profiles", "One row per account in a file of user profiles.", BY_DUMP_FILE)
rejected_rows = dump_files.written_with(
    "rejected_rows", "One row per record that could not be read, with its file, line and reason.", BY_DUMP_FILE
)


def _known_links(lake: Lake, key: Key) -> tuple[Path | None, RedirectCache]:
    return lake.named_file("links.expansions_file"), RedirectCache(lake.home)


@table(
    BY_CAMPAIGN,
    "tables",
    inputs=[posts],
    settings=["links.expansions_file"],
    outside=_known_links,
    has_content_digest=True,
)
def link_expansions(inputs: Inputs, target: Path) -> Facts:
    """Where shortened links lead: from links.expansions_file and, only if links.expand is set, the network."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    own_table, cache = inputs.outside
    expansions = {}
    if (own_table or cache.fingerprint()) and inputs.keys(posts):
        with inputs.connect() as database:
            database.attach("posts", inputs.files(posts))
            expansions = known_expansions(database, own_table, cache)
    schema = pa.schema({"short_url": pa.string(), "expanded_url": pa.string()})
    pq.write_table(pa.table([list(expansions), list(expansions.values())], schema=schema), target)
    return {"rows": len(expansions), "content": fingerprint(expansions)}


def ask_shorteners(lake: Lake, name: str) -> None:
    """Their answers are the user's data, which `link_expansions` then reads. This uses the network."""
    if cells := lake.cells(posts.name, "month=*", campaign=name):
        with lake.connect() as database:
            database.attach("posts", [cell.path for cell in cells])
            fetch_expansions(database, *_known_links(lake, Key((name,))), lake.settings.links)
