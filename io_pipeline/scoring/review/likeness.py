"""Learns what some known accounts have in common, from as little as one of them and no negative example."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr

from io_pipeline.scoring.terms import TermModel, Terms

# In each round, this many leading accounts stand in for members that nobody has marked yet.
_PRESUMED_MEMBERS = (5, 10, 20, 50, 100, 200)
_MAX_PRESUMED_SHARE = 0.1
# The accounts just under those may be members too, so they are no examples of anything.
_DOUBTFUL_SHARE = 0.3
# A verdict is surer than a presumption, and weighs as much as this share of all presumed accounts of its class.
_VERDICT_WEIGHT = 0.15
# A few examples bear only a smooth fit, which is nearly the difference of the classes' means.
_FIRST_PENALTY = 30
_PENALTY = 0.2
_MAX_STEPS = 25
# How much the accounts' likeness in one kind of term varies is measured on a sample.
_SAMPLED_ACCOUNTS = 400
_USUAL_VARIATION = 0.1


@dataclass(frozen=True)
class Examples:
    """Rows of the terms. Those of the collection come first, in random order, and any from elsewhere are all positive."""

    positive: np.ndarray
    negative: np.ndarray


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


def _kind_scales(vectors: sparse.csr_array, kinds: pd.Series) -> np.ndarray:
    """By term. A kind with few terms, such as the hour, makes strangers alike by chance, and would drown the rest."""
    sample = vectors[:_SAMPLED_ACCOUNTS].tocsc()
    scales = np.ones(len(kinds))
    for columns in kinds.groupby(kinds).indices.values():
        likeness = (sample[:, columns] @ sample[:, columns].T).toarray()
        likeness += likeness.mean() - likeness.mean(axis=0) - likeness.mean(axis=1)[:, None]
        np.fill_diagonal(likeness, 0)
        scales[columns] = np.sqrt(_USUAL_VARIATION / (likeness.std() + _USUAL_VARIATION / 10))
    return scales


def _ridge(vectors: sparse.csr_array, positive: np.ndarray, negative: np.ndarray, penalty: float) -> np.ndarray:
    """Weights that give 1 for the one class and -1 for the other. Each class's weights of accounts are scaled to sum to 1."""
    weights = _summing_to_1(positive) + _summing_to_1(negative)
    centre = weights @ vectors / 2
    roots = np.sqrt(weights)
    centred = sparse.linalg.LinearOperator(
        vectors.shape,
        matvec=lambda terms: roots * (vectors @ terms - centre @ terms),
        rmatvec=lambda accounts: (roots * accounts) @ vectors - centre * (roots @ accounts),
        dtype=float,
    )
    targets = roots * np.where(positive > 0, 1, -1)
    return lsqr(centred, targets, damp=np.sqrt(penalty), atol=1e-3, btol=1e-3, iter_lim=_MAX_STEPS)[0]


def _weights_of(rows: np.ndarray, size: int, total: int) -> np.ndarray:
    """Of the examples of one class. However many come from elsewhere, they weigh no more than the presumed ones."""
    weights = np.zeros(total)
    weights[rows] = _VERDICT_WEIGHT
    weights[size:] /= max(weights[size:].sum(), 1)
    return weights


def _summing_to_1(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum() or 1)


def learn_likeness(terms: Terms, examples: Examples, prior: np.ndarray) -> TermModel | None:
    """Its scores of the collection have mean 0 and deviation 1. `prior` helps to choose the presumed members among its accounts."""
    terms = terms.common()
    size = len(prior)
    is_open = np.arange(terms.counts.shape[0]) < size
    is_open[np.concatenate([examples.positive, examples.negative])] = False
    if not (is_open.any() and terms.counts[examples.positive].nnz):
        return None
    vectors = terms.vectors(terms.rarity())
    scales = _kind_scales(vectors, terms.names["kind"])
    vectors.data *= scales[vectors.indices]

    positive, negative = (_weights_of(rows, size, len(is_open)) for rows in (examples.positive, examples.negative))
    weights = _ridge(vectors, positive, negative + _summing_to_1(is_open), _FIRST_PENALTY)
    for count in _PRESUMED_MEMBERS:
        scores = np.zeros(len(is_open))
        scores[:size] = standardised((vectors @ weights)[:size]) + prior
        bar = np.quantile(scores[is_open], 1 - min(count / is_open.sum(), _MAX_PRESUMED_SHARE))
        # By their lead, so that the members of a small operation outweigh those who only fill the number.
        presumed = _summing_to_1(is_open * np.maximum(scores - bar, 0))
        is_ordinary = is_open & (scores <= np.quantile(scores[is_open], 1 - _DOUBTFUL_SHARE))
        weights = _ridge(vectors, positive + presumed, negative + _summing_to_1(is_ordinary), _PENALTY)
    scores = (vectors @ weights)[:size]
    spread = scores.std() or 1
    return TermModel.of(terms, weights * scales / spread, -scores.mean() / spread)
