"""Skip-gram with negative sampling, with word2vec's usual rates.

gensim is repeatable only with one worker, which is slow. Here the contexts of a position share their
negative samples, so that an update is a small dense product that stays in the cache.
"""

import numpy as np
from numba import njit

from io_pipeline.progress import track

_NEGATIVES = 5
_START_RATE, _END_RATE = 0.025, 0.0001
_WALKS_PER_CALL = 2000


def skip_gram(walks: np.ndarray, node_count: int, dimensions: int, window: int, seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    vectors = ((random.random((node_count, dimensions)) * 2 - 1) / dimensions).astype(np.float32)
    outputs = np.zeros_like(vectors)
    noise = np.cumsum(np.bincount(walks.ravel(), minlength=node_count) ** 0.75)
    noise_table = np.searchsorted(noise, np.linspace(0, noise[-1], 64 * node_count, endpoint=False), "right")
    rates = np.linspace(_START_RATE, _END_RATE, len(walks), dtype=np.float32)
    for first in track(range(0, len(walks), _WALKS_PER_CALL), "node2vec"):
        batch = walks[first : first + _WALKS_PER_CALL]
        # Near contexts count for more, because each position draws how far it looks.
        reaches = random.integers(1, window + 1, batch.shape)
        negatives = noise_table[random.integers(0, len(noise_table), (*batch.shape, _NEGATIVES))]
        _train(vectors, outputs, batch, reaches, negatives, rates[first:])
    return vectors


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _train(
    vectors: np.ndarray,
    outputs: np.ndarray,
    walks: np.ndarray,
    reaches: np.ndarray,
    negatives: np.ndarray,
    rates: np.ndarray,
) -> None:
    dimensions, length = vectors.shape[1], walks.shape[1]
    # Row 0 is the node at the position and the others are its negatives. They are written out one by one,
    # so that each context is read once for all six.
    targets, before = np.empty((6, dimensions), np.float32), np.empty((6, dimensions), np.float32)
    t0, t1, t2, t3, t4, t5 = targets[0], targets[1], targets[2], targets[3], targets[4], targets[5]
    nodes, weights = np.empty(6, np.int64), np.empty(6, np.float32)
    for walk in range(len(walks)):
        for position in range(length):
            nodes[0] = walks[walk, position]
            for row in range(6):
                if row:
                    nodes[row] = negatives[walk, position, row - 1]
                weights[row] = rates[walk] if row == 0 or nodes[row] != nodes[0] else 0
                output = outputs[nodes[row]]
                for i in range(dimensions):
                    targets[row, i] = before[row, i] = output[i]
            reach = reaches[walk, position]
            for other in range(max(0, position - reach), min(length, position + reach + 1)):
                if other == position:
                    continue
                context = vectors[walks[walk, other]]
                g0 = g1 = g2 = g3 = g4 = g5 = np.float32(0)
                for i in range(dimensions):
                    x = context[i]
                    g0, g1, g2 = g0 + x * t0[i], g1 + x * t1[i], g2 + x * t2[i]
                    g3, g4, g5 = g3 + x * t3[i], g4 + x * t4[i], g5 + x * t5[i]
                g0, g1, g2 = (weights[0] * _sigmoid(-g0), -weights[1] * _sigmoid(g1), -weights[2] * _sigmoid(g2))
                g3, g4, g5 = (-weights[3] * _sigmoid(g3), -weights[4] * _sigmoid(g4), -weights[5] * _sigmoid(g5))
                for i in range(dimensions):
                    x, a, b, c, d, e, f = context[i], t0[i], t1[i], t2[i], t3[i], t4[i], t5[i]
                    context[i] = x + g0 * a + g1 * b + g2 * c + g3 * d + g4 * e + g5 * f
                    t0[i], t1[i], t2[i] = a + g0 * x, b + g1 * x, c + g2 * x
                    t3[i], t4[i], t5[i] = d + g3 * x, e + g4 * x, f + g5 * x
            for row in range(6):
                output = outputs[nodes[row]]
                for i in range(dimensions):
                    output[i] += targets[row, i] - before[row, i]


_SIGMOID_TABLE = (1 / (1 + np.exp(-np.linspace(-8, 8, 1025)))).astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _sigmoid(x: np.float32) -> np.float32:
    return _SIGMOID_TABLE[np.uint32(min(max(x * np.float32(64) + np.float32(512.5), np.float32(0)), np.float32(1024)))]
