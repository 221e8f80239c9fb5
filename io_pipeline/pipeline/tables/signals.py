"""Reads from the lake what each signal of the fused score is fitted on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.account_features import read_account_rows
from io_pipeline.pipeline.tables.coordination import censored_edges
from io_pipeline.pipeline.tables.dumps import profiles
from io_pipeline.pipeline.tables.graph import kept_encoding, load_graph, write_graph
from io_pipeline.pipeline.tables.post_features import read_post_rows
from io_pipeline.pipeline.tables.shares import account_activity, url_shares
from io_pipeline.pipeline.tables.together import months_of, open_posts
from io_pipeline.pipeline.tables.traces import load_collection, trace_campaigns
from io_pipeline.scoring import signals
from io_pipeline.scoring.coordination import judge
from io_pipeline.scoring.fused import KEYS, Cohort, FusedScores, gather_cohort, rows_of, score_cohort
from io_pipeline.scoring.taints import traces_barred_by
from io_pipeline.settings import InclusionSettings
from io_pipeline.studies.accounts.features import FEATURES
from io_pipeline.studies.graph.features import EncodedGraph

# The graph model is fitted once for each fold, so it takes larger steps, and fewer, than in the study.
_QUICKER_TRAINING = {"learning_rate": 0.005, "max_epochs": 400, "patience": 40}
_EVERY_ACCOUNT = InclusionSettings(**dict.fromkeys(InclusionSettings.model_fields, 0))


def fused_scores(inputs: Inputs, labelled: list[str], own: pd.DataFrame, tainted: set[str]) -> FusedScores:
    """`own` has the collection's accounts on one platform, with their evidence of coordination."""
    settings = inputs.settings.scores
    campaigns = [*labelled, *inputs.names]
    features, _ = read_account_rows(inputs, campaigns)
    cohort = gather_cohort(features, own, [inputs.campaigns[name] for name in labelled])
    posts = _sampled_posts(inputs, campaigns, cohort, tainted)
    habits = _habits(inputs, campaigns, cohort, posts)
    # A field that the collection lacks would be filled in for it alone, and so move its scores off the controls'.
    usable = [name for name in habits if name not in tainted and habits[name].iloc[cohort.scored].notna().any()]

    chosen: dict[str, signals.Signal] = {
        "accounts": signals.AccountSignal(habits, [name for name in usable if name in FEATURES], settings.seed),
        "habits": signals.HabitSignal(habits, usable, settings.seed),
    }
    if "content" not in tainted:
        held = [name for name in labelled if name in set(cohort.accounts["campaign"])]
        io_months = months_of(inputs, inputs.with_role("io", held))
        control_months = months_of(inputs, inputs.with_role("control", held))
        chosen["posts"] = signals.PostSignal(posts, inputs.settings.content, settings.seed)
        chosen["vocabulary"] = signals.VocabularySignal(posts, set(io_months) & set(control_months))
    if "graph" not in tainted:
        chosen["graph"] = _graph_signal(inputs, campaigns, cohort)
    if "coordination" not in tainted:
        chosen["coordination"] = _coordination_signal(inputs, labelled, cohort, own, tainted)
    return score_cohort(cohort, chosen, habits[usable], own["reasons"], settings)


def _sampled_posts(inputs: Inputs, campaigns: list[str], cohort: Cohort, tainted: set[str]) -> signals.SampledPosts:
    """Each account's posts with the smallest hashes, gathered a month at a time."""
    kept: list[pa.Table] = []
    for month in months_of(inputs, campaigns):
        rows = read_post_rows(inputs, campaigns, month, ["submission", "comment"], [], []).drop_columns(["text", "url"])
        nodes = rows_of(cohort.accounts, rows.select(KEYS).to_pandas())
        is_barred = (rows["is_repost"].to_numpy() > 0) & ("reposts" in tainted)
        rows = rows.append_column("node", pa.array(nodes)).filter((nodes >= 0) & ~is_barred)
        candidates = pa.concat_tables([*kept, rows], promote_options="permissive")
        order = candidates.select(["node", "post_key"]).to_pandas().sort_values("post_key", kind="stable")
        places = order.groupby("node").cumcount()
        places = places[places < inputs.settings.scores.posts_per_account]
        kept = [candidates.take(places.index.to_numpy())]
    sample = kept[0].append_column("place", pa.array(places.to_numpy()))
    return signals.SampledPosts(sample, len(cohort.accounts), tainted)


def _habits(inputs: Inputs, campaigns: list[str], cohort: Cohort, posts: signals.SampledPosts) -> pd.DataFrame:
    with open_posts(inputs, campaigns) as database:
        rhythm = cohort.accounts[KEYS].merge(database.frame("scores/rhythm"), how="left")
    style = [] if "content" in posts.tainted else [posts.mean_style()]
    return pd.concat([cohort.accounts[FEATURES], rhythm.drop(columns=KEYS).astype(float), *style], axis=1)


def _graph_signal(inputs: Inputs, campaigns: list[str], cohort: Cohort) -> signals.GraphSignal:
    """On the joint graph of every account, so models that rest on node2vec or eigenmaps are fitted anew."""
    settings = inputs.settings.scores

    def build(target: Path) -> Facts:
        return {"rows": len(write_graph(inputs, campaigns, _EVERY_ACCOUNT, target))}

    step = ["graph", inputs.version(censored_edges), inputs.version(account_activity, campaigns)]
    graph = load_graph(inputs, inputs.memo(step, build, campaigns))
    encodings = {name: kept_encoding(inputs, name, graph.adjacency, campaigns) for name in settings.graph_encodings}
    training = inputs.settings.graph.model_copy(update={"encodings": settings.graph_encodings, **_QUICKER_TRAINING})
    nodes = rows_of(graph.accounts, cohort.accounts)
    return signals.GraphSignal(EncodedGraph(graph, encodings), nodes, settings.graph_model, training, settings.seed)


def _coordination_signal(
    inputs: Inputs, labelled: list[str], cohort: Cohort, own: pd.DataFrame, tainted: set[str]
) -> signals.CoordinationSignal:
    kinds = inputs.settings.scores.kinds
    usable = [kind for kind in kinds if kind not in traces_barred_by(tainted)]
    collection = own if usable == kinds else _judged(inputs, inputs.names, usable)
    evidence = np.zeros(len(cohort.accounts))
    for accounts in (collection, _judged(inputs, labelled, usable)):
        rows = rows_of(cohort.accounts, accounts)
        evidence[rows[rows >= 0]] = signals.coordination_evidence(accounts)[rows >= 0]
    return signals.CoordinationSignal(evidence)


def _judged(inputs: Inputs, campaigns: list[str], kinds: Sequence[str]) -> pd.DataFrame:
    """These campaigns as one collection, with these traces alone."""
    scores = inputs.settings.scores

    def trace(target: Path) -> Facts:
        return trace_campaigns(inputs, campaigns, kinds, target)

    def build(target: Path) -> Facts:
        collection = load_collection(inputs.memo(["traces", step], trace, campaigns))
        found = judge(collection, scores.false_discovery_rate).accounts
        return write_frame(collection.accounts[KEYS].join(found.drop(columns="reasons")), target)

    options = [kinds, scores.fast_repost_seconds, scores.min_hashtags, inputs.settings.coordination.exclude_urls]
    step = [options, inputs.version(url_shares, campaigns), inputs.version(profiles, campaigns)]
    return inputs.memo(["coordination", step, scores.false_discovery_rate], build, campaigns).read()
