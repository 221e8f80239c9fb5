"""Why an account scores as it does, in plain words."""

import numpy as np
import pandas as pd

from io_pipeline.scoring.fusion import Fusion
from io_pipeline.studies.graph.tasks import Part

CONTENT_REASON = "Its posts resemble the known operations'"
# In log odds.
_WORTH_SAYING = 0.5
# The accounts paper has a feature for each of these.
_SAID_OTHERWISE = {
    "mean_word_count",
    "mean_character_count",
    "mean_letters_per_word",
    "mean_is_repost",
    "mean_mention_count",
}


def unusual_habits(accounts: pd.DataFrame, features: list[str], known: Part, scored: np.ndarray) -> list[str]:
    """For each account, the two features on which it is furthest from the controls towards the IO accounts."""
    features = [name for name in features if not name.endswith("language") and name not in _SAID_OTHERWISE]
    io, controls = (accounts[features].iloc[known.nodes[known.labels == label]] for label in (1, 0))
    values, oddness = accounts[features].iloc[scored], np.zeros((len(scored), len(features)))
    for column, name in enumerate(features):
        peers = np.sort(controls[name].dropna())
        if len(peers) and io[name].notna().any():
            own, usual = (
                (np.searchsorted(peers, one) + np.searchsorted(peers, one, "right")) / len(peers) - 1
                for one in (values[name], io[name].dropna())
            )
            oddness[:, column] = np.where(values[name].notna(), own * usual.mean(), 0)
    medians, numbers = controls.median().to_numpy(), values.to_numpy(float)
    return [
        "; ".join(
            f"{features[column].replace('_', ' ')} is {numbers[row, column]:.4g}, against the controls' usual {medians[column]:.4g}"
            for column in np.argsort(-odd, kind="stable")[:2]
            if odd[column] > 0
        )
        for row, odd in enumerate(oddness)
    ]


def fused_reasons(
    fusion: Fusion,
    families: dict[str, str],
    scored: np.ndarray,
    terms: list[list[str]],
    habits: list[str],
    ties: list[list[str]],
) -> list[list[str]]:
    """The strongest first."""
    pushes = fusion.pushes.iloc[scored].T.groupby(families).sum().T
    reasons = []
    for row, own_terms, own_habits, own_ties in zip(pushes.to_numpy(), terms, habits, ties, strict=True):
        words = {
            "content": [CONTENT_REASON + (f", above all in {', '.join(own_terms)}." if own_terms else ".")],
            "accounts": ["It posts as the known operations do" + (f": {own_habits}." if own_habits else ".")],
            "graph": ["The sites that it shares, and its place in the co-URL graph, resemble the known operations'."],
            "coordination": own_ties,
        }
        leading = [pushes.columns[column] for column in np.argsort(-row, kind="stable") if row[column] > _WORTH_SAYING]
        reasons.append([reason for family in leading for reason in words[family]])
    return reasons
