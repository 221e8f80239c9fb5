"""Every kind of shared object of some campaigns, through the co-share engine and the null model."""

from functools import partial
from pathlib import Path
from typing import Any, get_args

import pandas as pd
import pyarrow as pa

from io_pipeline.coordination.histograms import covered_months
from io_pipeline.ingest.tables import attach_additive, cell_fingerprint, refresh_cell
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.database import sql_fingerprint
from io_pipeline.lake.files import fingerprint, source_fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_posts
from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track
from io_pipeline.scoring.coordination import Coordination, judge
from io_pipeline.scoring.near_duplicates import text_keys
from io_pipeline.scoring.ties import find_ties
from io_pipeline.settings import SharedKind

# In the order in which scores/shared_objects.sql numbers them.
KINDS: tuple[str, ...] = get_args(SharedKind)


def _month_cell(lake: Lake, campaigns: list[str], kinds: list[str], month: str) -> Cell:
    settings = lake.settings.scores
    options: dict[str, Any] = {
        "kinds": [KINDS.index(kind) + 1 for kind in kinds],
        "excluded": lake.settings.coordination.exclude_urls,
        "fast_repost_seconds": settings.fast_repost_seconds,
        "min_hashtags": settings.min_hashtags,
    }

    def build(target: Path) -> Facts:
        for name in campaigns:
            refresh_cell(lake, "account_activity", name, month)
        with open_posts(lake, campaigns, [month]) as database:
            texts = database.arrow("scores/texts")
            words = texts["word_keys"].combine_chunks()
            keys = (
                text_keys(words.offsets.to_numpy(), words.values.to_numpy())
                if len(texts)
                else pa.array([], pa.uint64())
            )
            database.register("text_clusters", pa.table({"post_key": texts["post_key"], "text_key": keys}))
            return {"rows": database.write("scores/shared_objects", target, **options)}

    cell = lake.cell("shared_objects", scope=fingerprint(campaigns, options), month=month)
    inputs = [cell_fingerprint(lake, "account_activity", name, month) for name in campaigns]
    cell.refresh(
        fingerprint(inputs, sql_fingerprint("scores/texts", "scores/shared_objects"), source_fingerprint("scoring")),
        build,
    )
    return cell


def shared_object_files(lake: Lake, campaigns: list[str], kinds: list[str]) -> list[Path]:
    months = covered_months(lake, campaigns)
    cells = ordered_map(partial(_month_cell, lake, campaigns, kinds), months, 2)
    return [cell.path for cell in track(cells, "shared objects", total=len(months), unit=" months")]


def find_coordination(lake: Lake, campaigns: list[str], kinds: list[str]) -> tuple[pd.DataFrame, Coordination]:
    """The accounts, as platform, account_id, account_name and posts, and their coordination among themselves."""
    files = shared_object_files(lake, campaigns, kinds)
    with open_posts(lake, campaigns) as database:
        attach_additive(lake, database, campaigns, "account_activity")
        database.attach("shared_objects", files)
        database.register("nodes", nodes := database.frame("scores/nodes"))
        ties = find_ties(database.frame("scores/coded_shares"), len(nodes), lake.settings.coordination.max_pairs)
        nodes = nodes.drop(columns="node").merge(database.frame("scores/account_names").astype("str"), how="left")
    names = nodes["account_name"].fillna(nodes["account_id"]).tolist()
    return nodes, judge(ties, names, lake.settings.scores.false_discovery_rate)
