"""Groups texts that are the same or nearly so, in any script, by MinHash over runs of letters."""

import numpy as np
import pyarrow as pa
from numba import njit

from io_pipeline.scoring.neighbours import components

# A run is a little longer than a word, so that it holds word order and survives a changed word nearby.
_RUN_LETTERS = 7
# From U+3000 on, a character is a syllable or a word, and says about as much as three letters.
_FIRST_BYTE_OF_SYLLABLES = 0xE3
_LETTERS_PER_SYLLABLE = 3
# Texts that share half of their runs agree in one of 12 bands of 3 hashes four times out of five.
_BANDS = 12
_ROWS = 3
_MIN_AGREEMENT = 0.45
_MULTIPLIERS = np.random.default_rng(0).integers(0, 2**63, _BANDS * _ROWS, np.uint64) * np.uint64(2) + np.uint64(1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@njit(cache=True, nogil=True)
def _letters_begun_by(byte: int) -> int:
    """In UTF-8, the bytes 0x80 to 0xBF continue a character."""
    if 0x80 <= byte < 0xC0:
        return 0
    return _LETTERS_PER_SYLLABLE if byte >= _FIRST_BYTE_OF_SYLLABLES else 1


@njit(cache=True, nogil=True)
def _signatures(offsets: np.ndarray, data: np.ndarray, multipliers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    signatures = np.full((len(offsets) - 1, len(multipliers)), 2**32 - 1, np.uint32)
    lengths = np.zeros(len(signatures), np.int32)
    for text in range(len(signatures)):
        end = offsets[text + 1]
        for start in range(offsets[text], end):
            if not _letters_begun_by(data[start]):
                continue
            lengths[text] += _letters_begun_by(data[start])
            run = np.uint64(0)
            letters = 0
            place = start
            while place < end and (letters < _RUN_LETTERS or not _letters_begun_by(data[place])):
                run = (run + np.uint64(data[place])) * _MIXER
                letters += _letters_begun_by(data[place])
                place += 1
            if letters >= _RUN_LETTERS:
                run ^= run >> np.uint64(29)
                for row in range(len(multipliers)):
                    value = np.uint32((run * multipliers[row]) >> np.uint64(32))
                    signatures[text, row] = min(signatures[text, row], value)
    return signatures, lengths


def sign_texts(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each text's signature, and its length in letters."""
    texts = texts.cast(pa.large_string())
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return _signatures(bounds, np.frombuffer(data, np.uint8), _MULTIPLIERS)


def text_keys(signatures: np.ndarray) -> np.ndarray:
    """A key for each text, equal for near duplicates. No text meets more than a few others."""

    def band_keys(band: int) -> np.ndarray:
        rows = slice(band * _ROWS, (band + 1) * _ROWS)
        return (signatures[:, rows] * _MULTIPLIERS[rows]).sum(axis=1)

    own_keys = sum(map(band_keys, range(_BANDS)), np.zeros(len(signatures), np.uint64))
    by_content = np.argsort(own_keys)
    links = []
    for keys in map(band_keys, range(_BANDS)):
        # Texts that agree in a band become neighbours, and neighbours are linked if they mostly agree elsewhere too.
        order = by_content[np.argsort(keys[by_content], kind="stable")]
        pairs = np.column_stack([order[:-1], order[1:]])[np.diff(keys[order]) == 0]
        agreement = (signatures[pairs[:, 0]] == signatures[pairs[:, 1]]).mean(axis=1)
        links.append(pairs[agreement >= _MIN_AGREEMENT])
    ends = np.concatenate(links)
    groups = components(ends[:, 0], ends[:, 1], len(signatures))
    smallest = np.full(len(signatures), 2**64 - 1, np.uint64)
    np.minimum.at(smallest, groups, own_keys)
    return smallest[groups]
