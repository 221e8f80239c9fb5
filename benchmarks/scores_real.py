"""Real operations and real crowds, each added as one collection without labels, under the defaults."""

from hashlib import md5

import pandas as pd
from sklearn.metrics import roc_auc_score

import io_pipeline
from benchmarks.luceri import best_auc, rankings
from benchmarks.real_data import REAL_DATA, is_present
from benchmarks.timing import command, lake_of
from io_pipeline_tests.inputs import cells_of

_CONGRESS_COLUMNS = {
    "account_id": "user_id",
    "posted_at": "time",
    "post_id": "id",
    "account_name": "screen_name",
    "client": "source",
}
# The files of each collection, and what else `add` needs.
COLLECTIONS = {
    "stocks": (["stocks"], {}),
    "reddit": (["reddit/ira", "reddit/random"], {}),
    "twitter": (["twitter/ira.parquet", "twitter/organic.parquet"], {"platform": "twitter"}),
    "honduras": (["honduras"], {}),
    "thailand": (["takedowns/thailand"], {}),
    "iran": (["takedowns/iran"], {}),
    "russia": (["takedowns/russia"], {}),
    "london": (["london"], {}),
    "cascades": (["cascades"], {}),
    "congress": (["congress"], {"platform": "twitter", "columns": _CONGRESS_COLUMNS}),
}
_CROWDS = ("london", "cascades", "congress")


def collection_lake(folder, name, files=slice(None)):
    paths, fields = COLLECTIONS[name]
    return lake_of(
        folder, {name: {"role": "unlabelled", "paths": [str(REAL_DATA / one) for one in paths[files]], **fields}}
    )


def labels_of(folder, name, accounts):
    """Whether each account whose class is known belongs to the operation."""
    if (listed := REAL_DATA / f"{name}-labels.csv").exists():
        return ~pd.read_csv(listed, dtype=str).set_index("account_id")["label"].isin(["genuine", "control"])
    if len(COLLECTIONS[name][0]) == 1:
        return pd.Series(name not in _CROWDS, accounts)
    operation = collection_lake(folder / f"{name}-operation", name, slice(1))
    cells_of(operation, "posts")
    members = io_pipeline.open_home(operation.home.root).view("accounts")["account_id"]
    return pd.Series(accounts.isin(members), accounts)


def is_held_out(account_id):
    """The detector's design and constants were settled by the labels of the other half."""
    return md5(account_id.encode()).digest()[0] % 2 == 1


def _share(flags):
    return f"{flags.sum():,} of {len(flags):,} ({flags.mean():.2%})" if len(flags) else ""


def figures(scores, is_io, baselines=None):
    known = scores.reindex(is_io.index).fillna({"score": 0, "posts": 0, "flagged": False}).astype({"flagged": bool})
    row = {"operation flagged": _share(known["flagged"][is_io]), "others flagged": _share(known["flagged"][~is_io])}
    if is_io.nunique() == 2:
        row["AUC"] = f"{roc_auc_score(is_io, known['score']):.3f}"
        row["Luceri et al."] = "" if baselines is None else f"{best_auc(baselines, is_io):.3f}"
        row["post count"] = f"{roc_auc_score(is_io, known['posts']):.3f}"
    return row


def main(folder, seed, only=()):
    if not is_present():
        return
    rows = {}
    for name in only or COLLECTIONS:
        lake = collection_lake(folder / name, name)
        seconds, peak = command(lake.home.root, "run", "scores")
        scores = io_pipeline.open_home(lake.home.root).view("account_scores").set_index("account_id")
        is_io = labels_of(folder, name, scores.index)
        baselines = rankings(lake, name) if is_io.nunique() == 2 else None
        rows[name, "held out"] = figures(scores, is_io[is_io.index.map(is_held_out)], baselines)
        rows[name, "all"] = figures(scores, is_io, baselines) | {"run": f"{seconds:.0f} s, {peak:.1f} GB"}
    print(pd.DataFrame.from_dict(rows, orient="index").loc[list(rows)].fillna("").to_string())
