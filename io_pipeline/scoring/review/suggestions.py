"""Which accounts to review next: one of each large cluster without a verdict, then those in most doubt, no two alike."""

import numpy as np
import pandas as pd

from io_pipeline.scoring.terms import Terms

SUGGESTIONS = 10
_CLUSTERS = 3
_CANDIDATES = 300
# Under one half, as a missed member teaches more than another of the kind that is already found.
_MOST_DOUBTFUL_SCORE = 0.25


def suggest(accounts: pd.DataFrame, terms: Terms) -> np.ndarray:
    """Rows of both, the most instructive first."""
    is_open = accounts["verdict"].isna() & (accounts["posts"] > 0)
    is_unreviewed = is_open & accounts["verdict"].isna().groupby(accounts["cluster"]).transform("all").isin([True])
    members = accounts[is_unreviewed].sort_values("coordination_score", ascending=False, kind="stable")
    largest = members.groupby("cluster")["cluster"].transform("size").sort_values(ascending=False, kind="stable")
    of_clusters = members.loc[largest.index].drop_duplicates("cluster").index[:_CLUSTERS].to_numpy()

    scores = accounts["score"].to_numpy()
    doubt = is_open.to_numpy() * (scores**_MOST_DOUBTFUL_SCORE * (1 - scores) ** (1 - _MOST_DOUBTFUL_SCORE)) ** 2
    doubt[of_clusters] = 0
    return np.concatenate([of_clusters, _varied(terms, doubt)])[:SUGGESTIONS]


def _varied(terms: Terms, doubt: np.ndarray) -> np.ndarray:
    candidates = np.argsort(-doubt, kind="stable")[:_CANDIDATES]
    candidates = candidates[doubt[candidates] > 0]
    own = terms[candidates].common()
    vectors = own.vectors(own.rarity())
    products = (vectors @ vectors.T).toarray()
    lengths = np.sqrt(products.diagonal().clip(1))
    likeness = (products / lengths / lengths[:, None]).clip(0, 1)
    np.fill_diagonal(likeness, 1)
    worth = doubt[candidates].astype(float)
    chosen: list[int] = []
    while len(chosen) < SUGGESTIONS and worth.any():
        chosen.append(int(worth.argmax()))
        # Its verdict will say much of those like it.
        worth *= 1 - likeness[chosen[-1]]
    return candidates[chosen]
