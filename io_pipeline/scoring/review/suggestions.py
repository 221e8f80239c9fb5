"""Which accounts to review next: those in most doubt, and no two of them alike."""

import numpy as np

from io_pipeline.scoring.terms import Terms

SUGGESTIONS = 10
_CANDIDATES = 300
# Under one half, as a missed member teaches more than another of the kind that is already found.
_MOST_DOUBTFUL_SCORE = 0.25


def suggest(terms: Terms, scores: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """Rows of `terms`, the most instructive first, of those that are open to a verdict."""
    doubt = is_open * (scores**_MOST_DOUBTFUL_SCORE * (1 - scores) ** (1 - _MOST_DOUBTFUL_SCORE)) ** 2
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
