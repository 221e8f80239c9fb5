"""What a collection's accounts could have in common, as the frames that the detector takes."""

from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.database import Database
from io_pipeline.pipeline.declaration import BY_COLLECTION, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts, profiles
from io_pipeline.pipeline.tables.shares import url_shares
from io_pipeline.pipeline.tables.together import collections, open_posts
from io_pipeline.scoring.traces import TRACES
from io_pipeline.settings import Settings

if TYPE_CHECKING:
    from io_pipeline.scoring.collection import Collection

TRACE_SETTINGS = ["scores.kinds", "scores.fast_repost_seconds", "scores.min_hashtags", "coordination.exclude_urls"]
# About three words. A shorter text is no template, and has too few runs of letters to compare.
_MIN_LETTERS = 16


def _define_keys(database: Database, query: str, alias: str) -> None:
    """For a query's rows of a number and a wording: a key that near duplicates have in common."""
    import pyarrow as pa

    from io_pipeline.scoring.near_duplicates import sign_texts, text_keys

    rows = database.arrow(query)
    signatures, letters = sign_texts(rows["wording"].cast(pa.large_string()).combine_chunks())
    is_long = letters >= _MIN_LETTERS
    rows = rows.drop_columns("wording").append_column("letters", pa.array(letters)).filter(is_long)
    database.register(alias, rows.append_column("text_key", pa.array(text_keys(signatures[is_long]))))


def write_traces(database: Database, settings: Settings, target: Path) -> Facts:
    """From the views `posts`, `url_shares` and `profiles`. The accounts and the posts are written beside `target`."""
    database.bind(
        excluded_urls=settings.coordination.exclude_urls,
        fast_repost_seconds=settings.scores.fast_repost_seconds,
        min_hashtags=settings.scores.min_hashtags,
    )
    database.view("views/accounts")
    database.table("scores/nodes")
    database.table("scores/numbered_posts")
    _define_keys(database, "scores/texts", "text_keys")
    _define_keys(database, "scores/descriptions", "description_keys")
    database.table("scores/no_acts", "acts")
    for number, trace in enumerate(TRACES, 1):
        if trace.name in settings.scores.kinds:
            database.view(f"traces/{trace.name}", "trace_rows")
            database.run("scores/add_trace", number=number)
    accounts = database.write("scores/traced_accounts", target.with_stem("accounts"))
    database.write("scores/traced_posts", target.with_stem("posts"))
    return {"rows": database.write("scores/traces", target), "accounts": accounts}


def trace_campaigns(inputs: Inputs, campaigns: list[str], target: Path) -> Facts:
    with open_posts(inputs, campaigns) as database:
        database.attach("profiles", inputs.files(profiles, campaigns))
        return write_traces(database, inputs.settings, target)


def load_collection(cell: Cell) -> "Collection":
    from io_pipeline.scoring.collection import Collection

    rows = cell.read()
    traced_posts = cell.read("posts")
    acts = {}
    for number, own in rows.groupby("trace"):
        own = own.drop(columns="trace").dropna(axis=1, how="all").reset_index(drop=True)
        is_of_posts = own["post"].iloc[0] >= 0
        seconds = traced_posts["second"].to_numpy()
        acts[TRACES[number - 1].name] = (
            own.assign(second=seconds[own["post"]]) if is_of_posts else own.drop(columns="post")
        )
    return Collection(cell.read("accounts"), traced_posts, acts)


@table(BY_COLLECTION, "scores", inputs=[posts, url_shares, profiles], settings=TRACE_SETTINGS, campaigns=collections)
def account_traces(inputs: Inputs, target: Path) -> Facts:
    """One row per thing that an account of an unlabelled campaign could have in common with others: a link, a text, an hour."""
    return trace_campaigns(inputs, inputs.names, target)


@table(BY_COLLECTION, "scores", inputs=[account_traces], campaigns=collections)
def paired_shares(inputs: Inputs, target: Path) -> Facts:
    """One row per post that passes on something that another post does too. The evidence for a tie comes from here."""
    kind_names = [trace.name.replace("_", " ") if trace.is_timed else None for trace in TRACES]
    path = inputs.cell(account_traces).path
    with inputs.connect() as database:
        database.attach("traces", [path])
        database.attach("traced_posts", [path.with_stem("posts")])
        database.attach("nodes", [path.with_stem("accounts")])
        return {"rows": database.write("scores/paired_shares", target, campaign=inputs.names[0], kind_names=kind_names)}
