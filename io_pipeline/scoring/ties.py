"""How often two accounts shared the same thing close together, against how often chance would have them do so.

The null model deals each week's shares out again at random among the accounts, keeping every account's number
of shares and every object's times. It does so apart for each kind of object, and for objects that crowds share.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse, special

from io_pipeline.coordination.sweep import Shares, Sweep
from io_pipeline.errors import UserError

SCALES = np.array([10, 60, 300, 1200, 6000])
_CROWD = 25
# People with like interests and hours meet more often than a random deal gives.
_AFFINITY = 4
# However fast a collection is, chance is no faster than breaking news whose sharing dies away in 10 minutes.
_MOST_BY_CHANCE = np.append(1 - np.exp(-SCALES[:-1] / 600), 1)
_WEEK = 7 * 86_400


@dataclass(frozen=True)
class Ties:
    """Pairs of nodes with at least two co-shares. The arrays are [pairs] or [pairs, scales]."""

    first: np.ndarray
    second: np.ndarray
    counts: np.ndarray
    expected: np.ndarray
    # -log10 of the chance of so many co-shares.
    surprise: np.ndarray


def poisson_surprise(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """-log10 P(X >= count). Where that underflows, the tail is its first term."""
    expected = np.maximum(expected, 1e-12)
    tail = np.where(counts > 0, special.gammainc(np.maximum(counts, 1), expected), 1)
    first_term = counts * np.log(expected) - expected - special.gammaln(counts + 1)
    return -np.where(tail > 1e-300, np.log(np.maximum(tail, 1e-300)), first_term) / np.log(10)


def find_ties(shares: pd.DataFrame, node_count: int, max_pairs: int) -> Ties:
    """From rows of node, kind, object_key, sharers and second."""
    nodes, seconds = shares["node"].to_numpy(), shares["second"].to_numpy()
    objects = pd.factorize(shares["object_key"])[0]
    strata = pd.factorize(
        seconds // _WEEK * 16 + shares["kind"].to_numpy(np.int64) * 2 + (shares["sharers"].to_numpy() >= _CROWD),
        sort=True,
    )[0]
    sweep = Sweep(Shares(objects, seconds, nodes, np.arange(node_count)), SCALES, is_directed=False)
    if (pairs := sweep.candidates_by_object().sum()) > max_pairs:
        raise UserError(
            f"Scoring would count {pairs:,} pairs of shares. See coordination.max_pairs and coordination.exclude_urls."
        )

    activity = sparse.csr_array((np.ones(len(nodes)), (nodes, strata)), (node_count, strata.max(initial=0) + 1))
    totals = np.column_stack(
        [np.bincount(strata, later, activity.shape[1]) for later in sweep.followers_within(SCALES)]
    )
    # Of all ways to deal two shares to different accounts, 2 a_i a_j give them to this pair.
    ways = activity.sum(axis=0) ** 2 - activity.power(2).sum(axis=0)
    rates = 2 * _AFFINITY * np.minimum(totals, totals[:, -1:] * _MOST_BY_CHANCE) / np.maximum(ways, 1)[:, None]

    parts = [
        (np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros((0, len(SCALES)), np.int32), np.zeros((0, len(SCALES))))
    ]
    for piece in sweep.pieces():
        first, second, counts = _repeated_pairs(piece.lead, piece.lag, piece.tau, piece.n, node_count, len(SCALES))
        expected = _expected(first, second, activity.indptr, activity.indices, activity.data, rates)
        # The others are no ties, and in a large collection they are most of the pairs.
        is_kept = (counts > 2 * expected).any(axis=1)
        parts.append((first[is_kept], second[is_kept], counts[is_kept], expected[is_kept]))
    first, second, counts, expected = map(np.concatenate, zip(*parts, strict=True))
    return Ties(first, second, counts, expected, np.where(counts > 1, poisson_surprise(counts, expected), 0))


@njit(cache=True, nogil=True)
def _repeated_pairs(
    lead: np.ndarray, lag: np.ndarray, tau: np.ndarray, n: np.ndarray, node_count: int, scales: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One row per pair with two or more co-shares, with its counts within each scale. Rows come in order of lead."""
    first, second, counts = np.empty(len(n), np.int32), np.empty(len(n), np.int32), np.zeros((len(n), scales), np.int32)
    row_of, rows = np.full(node_count, -1, np.int64), 0
    for entry in range(len(n)):
        row = row_of[lag[entry]]
        if row < 0 or first[row] != lead[entry]:
            row = row_of[lag[entry]] = rows
            first[row], second[row] = lead[entry], lag[entry]
            rows += 1
        counts[row, tau[entry] - 1 :] += n[entry]
    kept = np.flatnonzero(counts[:rows, -1] > 1)
    return first[kept], second[kept], counts[kept]


@njit(cache=True, nogil=True)
def _expected(
    first: np.ndarray, second: np.ndarray, indptr: np.ndarray, strata: np.ndarray, shares: np.ndarray, rates: np.ndarray
) -> np.ndarray:
    """The sum over strata of a_i a_j times the stratum's rate. Pairs come in order of `first`."""
    expected, own = np.zeros((len(first), rates.shape[1])), np.zeros(len(rates))
    for pair in range(len(first)):
        if pair == 0 or first[pair] != first[pair - 1]:
            own[:] = 0
            for entry in range(indptr[first[pair]], indptr[first[pair] + 1]):
                own[strata[entry]] = shares[entry]
        for entry in range(indptr[second[pair]], indptr[second[pair] + 1]):
            product = own[strata[entry]] * shares[entry]
            if product > 0:
                for scale in range(rates.shape[1]):
                    expected[pair, scale] += product * rates[strata[entry], scale]
    return expected
