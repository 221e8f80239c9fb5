"""Whether the score's text signal accuses some known-authentic writers more often than others."""

import numpy as np
import pandas as pd
from scipy import stats

from io_pipeline.scoring.terms import TermModel, Terms

# The sentences of a group's file are dealt out to made-up accounts.
SENTENCES_PER_ACCOUNT = 20
# A group has too few accounts to measure a rate of 1%, so the bar is one that this share of the reference passes.
_REFERENCE_SHARE = 0.1
_MIN_ACCOUNTS = 20
_CONFIDENCE = 0.95


def scores_of_writers(fits: list[dict], terms: Terms) -> np.ndarray:
    return np.mean([TermModel(**fit["model"]).scores(terms) for fit in fits], axis=0)


def audit_groups(scores: np.ndarray, groups: pd.Series, reference: list[str], max_ratio: float) -> pd.DataFrame:
    """By group: its accounts, the share over the bar, its ratio to the reference's, and whether that `is_unfair`.

    With no `reference`, each group is compared with all the others.
    """
    rows = []
    for group, own in pd.Series(scores).groupby(groups.to_numpy()):
        peers = scores[groups.isin(reference) if reference else groups != group]
        if min(len(own), len(peers)) >= _MIN_ACCOUNTS:
            over = int((own > np.quantile(peers, 1 - _REFERENCE_SHARE)).sum())
            least_share = stats.binomtest(over, len(own)).proportion_ci(_CONFIDENCE).low
            ratio = over / len(own) / _REFERENCE_SHARE
            rows.append([group, len(own), over / len(own), ratio, ratio > max_ratio and least_share > _REFERENCE_SHARE])
    return pd.DataFrame(rows, columns=["group", "accounts", "share", "ratio", "is_unfair"])


def describe_audit(audit: pd.DataFrame) -> str:
    if audit.empty:
        return (
            "The score's text signal can accuse people who share an operation's language or topics. "
            "No fairness audit of it has been run: name writers to audit in text.groups."
        )
    findings = [
        f"{one.group} scores high {one.ratio:.1f} times as often as the writers that it is compared with"
        for one in audit[audit["is_unfair"]].itertuples()
    ]
    found = "; ".join(findings) or f"none of {', '.join(audit['group'])} clearly scores high more often than the others"
    return f"The fairness audit of the score's text signal found: {found}."
