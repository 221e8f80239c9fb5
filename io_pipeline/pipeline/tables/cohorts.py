"""Reads from the lake what the signals see of some campaigns' accounts."""

from functools import cache
from pathlib import Path

import pandas as pd

from io_pipeline.encodings.encode import GRAPH_BOUND
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.account_features import read_account_rows
from io_pipeline.pipeline.tables.coordination import censored_edges
from io_pipeline.pipeline.tables.graph import kept_encoding, load_graph, write_graph
from io_pipeline.pipeline.tables.shares import account_activity
from io_pipeline.pipeline.tables.terms import load_terms
from io_pipeline.pipeline.tables.together import open_posts
from io_pipeline.scoring.labelled.cohort import KEYS, Cohort, rows_of
from io_pipeline.settings import Encoding, InclusionSettings
from io_pipeline.studies.graph.features import EncodedGraph

_EVERY_ACCOUNT = InclusionSettings(**dict.fromkeys(InclusionSettings.model_fields, 0))


def inductive_encodings(inputs: Inputs) -> list[Encoding]:
    return [name for name in inputs.settings.scores.graph_encodings if name not in GRAPH_BOUND]


def read_habits(inputs: Inputs, campaigns: list[str]) -> pd.DataFrame:
    """For each account with posts: platform, account_id, campaign and its numbers."""
    features, _ = read_account_rows(inputs, campaigns)
    with open_posts(inputs, campaigns) as database:
        return features.merge(database.frame("scores/rhythm"), how="left", on=KEYS).sort_values(KEYS, ignore_index=True)


def cohort_of(inputs: Inputs, campaigns: list[str], habits: pd.DataFrame, terms: Cell) -> Cohort:
    """Of the accounts in `habits`."""
    habits = habits.reset_index(drop=True)
    accounts = habits[KEYS].assign(posts=habits["tweet_count"].astype(int))
    own_terms = load_terms(terms)[rows_of(terms.read("accounts"), accounts)]
    numbers = habits.drop(columns=[*KEYS, "campaign"]).astype(float)
    return Cohort(accounts, numbers, own_terms, cache(lambda: _encoded_graph(inputs, campaigns)))


def _encoded_graph(inputs: Inputs, campaigns: list[str]) -> EncodedGraph:
    def build(target: Path) -> Facts:
        return {"rows": len(write_graph(inputs, campaigns, _EVERY_ACCOUNT, target))}

    step = ["graph", inputs.version(censored_edges, campaigns), inputs.version(account_activity, campaigns)]
    graph = load_graph(inputs, inputs.memo(step, build, campaigns))
    names = inductive_encodings(inputs)
    return EncodedGraph(graph, {name: kept_encoding(inputs, name, graph.adjacency, campaigns) for name in names})
