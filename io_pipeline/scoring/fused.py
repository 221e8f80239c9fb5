"""Scores a collection's accounts on one platform, with the help of labelled ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from io_pipeline.errors import CannotRun
from io_pipeline.evaluation.metrics import binary_metrics, recall_at
from io_pipeline.evaluation.splits import account_ranks, like_platforms
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.scoring.fusion import FOLDS, assign_folds, cross_fit, flag, fuse
from io_pipeline.scoring.reasons import fused_reasons, unusual_habits
from io_pipeline.scoring.signals import Signal, VocabularySignal
from io_pipeline.settings import ScoresSettings
from io_pipeline.studies.graph.tasks import Part

KEYS = ["platform", "account_id"]
# The columns of `account_scores` that have one study's score, and the signal behind each.
STUDY_SCORES = {"graph_score": "graph", "content_score": "posts", "accounts_score": "accounts"}


@dataclass(frozen=True)
class Cohort:
    """The collection's accounts, and the labelled ones that they are compared with."""

    # With their features.
    accounts: pd.DataFrame
    known: Part
    # The operation of each known account.
    operations: np.ndarray
    # The collection's rows of `accounts`.
    scored: np.ndarray


@dataclass(frozen=True)
class FusedScores:
    # By account of the collection: score, p_value, flagged, withheld, reasons and each study's score.
    accounts: pd.DataFrame
    # For each signal and for their fusion, on labelled accounts that its fit lacked.
    metrics: dict[str, dict[str, float]]
    weights: dict[str, float]


def rows_of(accounts: pd.DataFrame, wanted: pd.DataFrame) -> np.ndarray:
    """Each wanted account as a row of `accounts`, or -1."""
    return pd.MultiIndex.from_frame(accounts[KEYS]).get_indexer(pd.MultiIndex.from_frame(wanted[KEYS]))


def gather_cohort(features: pd.DataFrame, own: pd.DataFrame, labelled: list[Campaign]) -> Cohort:
    platform = own["platform"].iloc[0]
    roles = {campaign.name: campaign.role for campaign in labelled}
    is_alike = like_platforms(features["platform"], features["campaign"].isin(roles), {platform})
    # Accounts whose every post another campaign also holds under another id have no features of their own.
    accounts = features.loc[is_alike, KEYS].merge(own[KEYS], how="outer").merge(features, how="left")
    role = accounts["campaign"].map(roles)
    known = Part.of(np.flatnonzero(role == "io"), np.flatnonzero(role == "control"))
    if np.bincount(known.labels, minlength=2).min() < 2 * FOLDS:
        raise CannotRun(f"fewer than {2 * FOLDS} IO or control accounts are on {platform}")
    operations = accounts["campaign"].iloc[known.nodes].map({one.name: one.operation_name for one in labelled})
    return Cohort(accounts, known, operations.to_numpy(object), rows_of(accounts, own))


def score_cohort(
    cohort: Cohort, signals: dict[str, Signal], habits: pd.DataFrame, ties: pd.Series, settings: ScoresSettings
) -> FusedScores:
    """`ties` has, for each of the collection's accounts, its evidence of coordination in words."""
    known = cohort.known
    scored = cohort.scored
    ranks = account_ranks(cohort.accounts.iloc[known.nodes], settings.seed)
    folds = assign_folds(known.labels, cohort.operations, ranks)
    logits = cross_fit(signals, known, folds, len(cohort.accounts))
    fusion = fuse(logits, known)

    rate = settings.false_positive_rate
    controls = known.nodes[known.labels == 0]
    posts = cohort.accounts["tweet_count"].fillna(0).to_numpy(int)
    accounts = flag(fusion.scores[scored], posts[scored], fusion.scores[controls], posts[controls], rate)
    accounts["score"] = fusion.scores[scored]
    for column, name in STUDY_SCORES.items():
        accounts[column] = expit(logits[name].to_numpy()[scored]) if name in logits else np.nan

    vocabulary = signals.get("vocabulary")
    terms = (
        vocabulary.telling_terms(known, scored) if isinstance(vocabulary, VocabularySignal) else [[] for _ in scored]
    )
    families = {name: signal.family for name, signal in signals.items()}
    oddities = unusual_habits(habits, list(habits), known, scored)
    accounts["reasons"] = fused_reasons(fusion, families, scored, terms, oddities, list(ties))

    held_out = expit(logits.fillna(logits.median()).fillna(0)).assign(fused=fusion.scores).iloc[known.nodes]
    metrics = {str(name): _metrics(known.labels, scores.to_numpy(), rate) for name, scores in held_out.items()}
    return FusedScores(accounts.set_axis(ties.index), metrics, {**fusion.weights.to_dict(), "fused": 1})


def _metrics(labels: np.ndarray, scores: np.ndarray, rate: float) -> dict[str, float]:
    return binary_metrics(labels, scores) | {"recall_at_fixed_fpr": recall_at(labels, scores, rate)}
