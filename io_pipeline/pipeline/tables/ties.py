"""What a collection's accounts pass on together, and which of them do so far more often than chance."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import BY_COLLECTION, BY_COLLECTION_AND_MONTH, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts
from io_pipeline.pipeline.tables.shares import SQL_WORKERS, account_activity, url_shares
from io_pipeline.pipeline.tables.together import attach_summed, open_posts
from io_pipeline.settings import SharedKind

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.scoring.coordination import Coordination

# In the order in which scores/shared_objects.sql numbers them.
KINDS: tuple[str, ...] = get_args(SharedKind)
SHARING_SETTINGS = ["scores.kinds", "scores.fast_repost_seconds", "scores.min_hashtags", "coordination.exclude_urls"]


def collections(lake: Lake) -> list[str]:
    names = [name for name, campaign in lake.campaigns.items() if campaign.role == "unlabelled"]
    if not names:
        raise CannotRun("it has no unlabelled campaign. Add one: io-pipeline add NAME PATH --role unlabelled")
    return names


def sharing_options(inputs: Inputs, kinds: list[SharedKind]) -> dict[str, Any]:
    return {
        "kinds": [KINDS.index(kind) + 1 for kind in kinds],
        "excluded": inputs.settings.coordination.exclude_urls,
        "fast_repost_seconds": inputs.settings.scores.fast_repost_seconds,
        "min_hashtags": inputs.settings.scores.min_hashtags,
    }


def write_shared_objects(
    inputs: Inputs, campaigns: list[str], month: str, options: dict[str, Any], target: Path
) -> Facts:
    import pyarrow as pa

    from io_pipeline.scoring.near_duplicates import text_keys

    with open_posts(inputs, campaigns, [month]) as database:
        texts = database.arrow("scores/texts")
        words = texts["word_keys"].combine_chunks()
        keys = text_keys(words.offsets.to_numpy(), words.values.to_numpy()) if len(texts) else pa.array([], pa.uint64())
        database.register("text_clusters", pa.table({"post_key": texts["post_key"], "text_key": keys}))
        return {"rows": database.write("scores/shared_objects", target, **options)}


@table(
    BY_COLLECTION_AND_MONTH,
    "scores",
    inputs=[posts, url_shares],
    settings=SHARING_SETTINGS,
    campaigns=collections,
    workers=SQL_WORKERS,
)
def shared_objects(inputs: Inputs, target: Path) -> Facts:
    """One row per post of an unlabelled campaign that passes something on: a link, a post, a text or some hashtags."""
    options = sharing_options(inputs, inputs.settings.scores.kinds)
    return write_shared_objects(inputs, inputs.names, inputs.month, options, target)


def find_coordination(
    inputs: Inputs, campaigns: list[str], objects: list[Path]
) -> tuple["pd.DataFrame", "Coordination"]:
    """The accounts, as platform, account_id, account_name and posts, and their coordination among themselves."""
    from io_pipeline.scoring.coordination import judge
    from io_pipeline.scoring.ties import find_ties

    with open_posts(inputs, campaigns) as database:
        attach_summed(inputs, database, account_activity, campaigns)
        database.attach("shared_objects", objects)
        nodes = database.frame("scores/nodes")
        database.register("nodes", nodes)
        ties = find_ties(database.frame("scores/coded_shares"), len(nodes), inputs.settings.coordination.max_pairs)
        nodes = nodes.drop(columns="node").merge(database.frame("scores/account_names").astype("str"), how="left")
    names = nodes["account_name"].fillna(nodes["account_id"]).tolist()
    return nodes, judge(ties, names, inputs.settings.scores.false_discovery_rate)


@table(
    BY_COLLECTION,
    "scores",
    inputs=[posts, url_shares, account_activity, shared_objects],
    settings=["scores.false_discovery_rate"],
    campaigns=collections,
)
def account_ties(inputs: Inputs, target: Path) -> Facts:
    """One row per pair of a collection's accounts that pass the same things on together, far more often than chance."""
    import pandas as pd

    with inputs.connect() as database:
        schema = database.schema("account_ties")
    if not any(cell.facts["rows"] for cell in inputs.cells(account_activity)):
        return write_frame(schema.empty_table().to_pandas(), target, schema)
    nodes, found = find_coordination(inputs, inputs.names, inputs.files(shared_objects))
    write_frame(pd.concat([nodes, found.accounts], axis=1), target.with_stem("accounts"))
    ties = found.ties.assign(campaign=inputs.names[0])
    for side, end in (("a", "first"), ("b", "second")):
        ties[f"platform_{side}"] = nodes["platform"].to_numpy()[ties[end]]
        ties[f"account_{side}"] = nodes["account_id"].to_numpy()[ties[end]]
    return {**write_frame(ties, target, schema), "accounts": len(nodes)}


@table(BY_COLLECTION, "scores", inputs=[shared_objects], campaigns=collections)
def paired_shares(inputs: Inputs, target: Path) -> Facts:
    """One row per post that passes on something that another post does too. The evidence for a tie comes from here."""
    kind_names = [kind.replace("_", " ") for kind in KINDS]
    with inputs.connect() as database:
        database.attach("shared_objects", inputs.files(shared_objects))
        return {"rows": database.write("scores/paired_shares", target, campaign=inputs.names[0], kind_names=kind_names)}
