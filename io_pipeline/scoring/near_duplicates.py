"""Groups texts that are the same or nearly so, by MinHash over word pairs. No text meets more than a few others."""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.sparse.csgraph import connected_components

_BANDS, _ROWS = 8, 3
_MIN_AGREEMENT = 0.45
_MULTIPLIERS = np.random.default_rng(0).integers(0, 2**63, _BANDS * _ROWS, np.uint64) * np.uint64(2) + np.uint64(1)


@njit(cache=True, nogil=True)
def _signatures(offsets: np.ndarray, words: np.ndarray, multipliers: np.ndarray) -> np.ndarray:
    signatures = np.full((len(offsets) - 1, len(multipliers)), 2**32 - 1, np.uint32)
    for text in range(len(signatures)):
        for place in range(offsets[text], offsets[text + 1] - 1):
            pair = words[place] * np.uint64(0x9E3779B97F4A7C15) + words[place + 1]
            for row in range(len(multipliers)):
                signatures[text, row] = min(
                    signatures[text, row], np.uint32((pair * multipliers[row]) >> np.uint64(32))
                )
    return signatures


def text_keys(offsets: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A key for each text, equal for near duplicates. `words` has the texts' hashed words, end to end."""
    signatures = _signatures(offsets, words, _MULTIPLIERS)
    size, links = len(signatures), []
    band_keys = (signatures * _MULTIPLIERS).reshape(size, _BANDS, _ROWS).sum(axis=2)
    own_keys = band_keys.sum(axis=1)
    by_content = np.argsort(own_keys)
    for keys in band_keys.T:
        # Texts that agree in a band become neighbours, and neighbours are linked if they mostly agree elsewhere too.
        order = by_content[np.argsort(keys[by_content], kind="stable")]
        pairs = np.column_stack([order[:-1], order[1:]])[np.diff(keys[order]) == 0]
        links.append(pairs[(signatures[pairs[:, 0]] == signatures[pairs[:, 1]]).mean(axis=1) >= _MIN_AGREEMENT])
    ends = np.concatenate(links).T
    count, groups = connected_components(
        sparse.coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (size, size)), directed=False
    )
    smallest = np.full(count, 2**64 - 1, np.uint64)
    np.minimum.at(smallest, groups, own_keys)
    return smallest[groups]
