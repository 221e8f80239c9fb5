"""From ties to a ranking of accounts, flags and clusters, with no labels at all.

An account is coordinated if it passes two tests. It shares things with some other account far more often than
chance, which crowds do not. And it does so closer together than people who merely follow the same sources.
"""

from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd
from scipy import special, stats

from io_pipeline.scoring.ties import SCALES, Ties

# The second null model: two shares fall anywhere in the same 80 minutes.
_CLOSE_BY_CHANCE = 1 - (1 - SCALES[:-1] / 4800) ** 2
# Ties that count towards the second test, and towards the rank of an account with no established one.
_SUGGESTIVE = 2
_TIES_PER_ACCOUNT = 50


@dataclass(frozen=True)
class Coordination:
    # By node: coordination_score, p_value, is_coordinated, cluster and reason.
    accounts: pd.DataFrame
    # One row per established tie: first, second, within_seconds, co_shares, expected and strength.
    ties: pd.DataFrame


def _closeness_surprise(close: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """-log10 P(so many of the co-shares fall within a scale), for the best scale."""
    tail = stats.binom.sf(close - 1, totals[:, None], _CLOSE_BY_CHANCE)
    first_term = stats.binom.logpmf(close, totals[:, None], _CLOSE_BY_CHANCE)
    return -np.where(tail > 1e-300, np.log(np.maximum(tail, 1e-300)), first_term).min(axis=1) / np.log(10)


def duration(seconds: int) -> str:
    return f"{seconds} seconds" if seconds < 120 else f"{seconds // 60} minutes"


def judge(ties: Ties, names: list[str], false_discovery_rate: float) -> Coordination:
    size, scale = len(names), ties.surprise.argmax(axis=1)
    at_best = np.arange(len(scale)), scale
    table = pd.DataFrame(
        {
            "first": ties.first,
            "second": ties.second,
            "within_seconds": SCALES[scale],
            "co_shares": ties.counts[at_best].astype(np.int64),
            "expected": ties.expected[at_best],
            "strength": ties.surprise[at_best],
        }
    )
    ends = pd.concat([table, table.rename(columns={"first": "second", "second": "first"})])
    ends = ends.sort_values(["strength", "second"], ascending=[False, True])
    strongest = ends.drop_duplicates("first").set_index("first")
    # Each account had this many chances to look surprising.
    tests = np.log10(max(size - 1, 1) * len(SCALES))
    frequency = strongest["strength"].reindex(range(size), fill_value=0).to_numpy() - tests

    pooled, suggestive = np.zeros((size, len(SCALES)), np.int64), ends[ends["strength"] >= _SUGGESTIVE]
    np.add.at(pooled, suggestive["first"].to_numpy(), ties.counts[suggestive.index])
    evidence = np.minimum(
        frequency, _closeness_surprise(pooled[:, :-1], pooled[:, -1]) - np.log10(len(_CLOSE_BY_CHANCE))
    )
    p_values = special.exp10(-np.maximum(evidence, 0))
    is_coordinated = stats.false_discovery_control(p_values) <= false_discovery_rate
    # An account that joins in only now and then proves nothing by itself, but ranks by how it sides with those that do.
    support = np.bincount(ends["first"], ends["strength"] * is_coordinated[ends["second"]], size) + 0.3 * (
        evidence + tests
    ).clip(0)
    scores = np.where(is_coordinated, 0.5 + np.arctan(evidence / 10) / np.pi, np.arctan(support / 10) / np.pi)
    accounts = pd.DataFrame({"coordination_score": scores, "p_value": p_values, "is_coordinated": is_coordinated})

    established = ends[ends["strength"] - tests >= -np.log10(false_discovery_rate)]
    partners = established["first"].value_counts()
    accounts["reason"] = pd.Series(
        {
            node: f"Shared {tie.co_shares:,} things within {duration(tie.within_seconds)} of {names[tie.second]}, where "
            f"chance gives {tie.expected:.2g}"
            + (f"; has {partners[node] - 1:,} more such ties" if partners.get(node, 0) > 1 else "")
            + (
                "."
                if evidence[node] > 0
                else ". The gaps are no closer than among fans."
                if frequency[node] > 0
                else ", which is too few to rule it out."
            )
            for node, tie in zip(strongest.index, strongest.itertuples(), strict=True)
            if tie.strength >= _SUGGESTIVE
        },
        dtype="str",
    )
    kept = table.loc[established.groupby("first").head(_TIES_PER_ACCOUNT).index.unique().sort_values()].reset_index(
        drop=True
    )
    accounts["cluster"] = _clusters(kept, evidence)
    return Coordination(accounts, kept)


def _clusters(ties: pd.DataFrame, evidence: np.ndarray) -> pd.Series:
    """Louvain communities of the ties, numbered from the most evidence down."""
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        zip(ties["first"].tolist(), ties["second"].tolist(), np.log1p(ties["strength"]), strict=True)
    )
    communities = [sorted(nodes) for nodes in nx.community.louvain_communities(graph, seed=0)] if len(ties) else []
    communities.sort(key=lambda nodes: (-np.log1p(evidence[nodes].clip(0)).sum(), nodes[0]))
    return pd.Series({node: number for number, nodes in enumerate(communities, 1) for node in nodes}, dtype="Int64")
