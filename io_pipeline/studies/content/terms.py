"""The words, hashtags or other terms of some rows, as integer keys that depend on the term alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse


def keys_of(texts: object) -> np.ndarray:
    return pd.util.hash_array(np.asarray(texts, object), categorize=False)


@dataclass(frozen=True)
class Terms:
    row_count: int
    # One entry per occurrence, in order of row.
    rows: np.ndarray
    keys: np.ndarray
    # For each part of a term, such as a bigram's two words, its place in `texts`.
    parts: tuple[np.ndarray, ...]
    texts: pa.Array

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> Self:
        """From a column of lists of text, or of single texts and nulls."""
        array = column.combine_chunks()
        if pa.types.is_list(array.type) or pa.types.is_large_list(array.type):
            rows = np.repeat(np.arange(len(array), dtype=np.int32), pc.list_value_length(array).fill_null(0).to_numpy())
            array = array.flatten()
        else:
            rows = np.arange(len(array), dtype=np.int32)
        coded = pc.dictionary_encode(array.drop_null())
        codes = coded.indices.to_numpy()
        rows = rows[array.is_valid().to_numpy(zero_copy_only=False)]
        return cls(len(column), rows, keys_of(coded.dictionary)[codes], (codes,), coded.dictionary)

    def where(self, is_kept: np.ndarray) -> "Terms":
        parts = tuple(part[is_kept] for part in self.parts)
        return Terms(self.row_count, self.rows[is_kept], self.keys[is_kept], parts, self.texts)

    def bigrams(self) -> "Terms":
        keys = self.keys[:-1] * np.uint64(0x9E3779B97F4A7C15) + self.keys[1:]
        pairs = Terms(self.row_count, self.rows[1:], keys, (self.parts[0][:-1], self.parts[0][1:]), self.texts)
        return pairs.where(self.rows[1:] == self.rows[:-1])

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.bincount(self.rows, minlength=self.row_count)

    def top(self, count: int, is_counted: np.ndarray | None = None) -> pd.Series:
        """The most frequent terms of the rows that count: their texts, indexed by key. Ties go by key."""
        counted = self if is_counted is None else self.where(is_counted[self.rows])
        codes, keys = pd.factorize(counted.keys)
        frequencies = np.bincount(codes, minlength=len(keys))
        contenders = np.flatnonzero(frequencies >= np.sort(frequencies)[-count:].min(initial=2**62))
        best = contenders[np.lexsort((keys[contenders], -frequencies[contenders]))[:count]]
        example = np.empty(len(keys), np.int64)
        example[codes] = np.arange(len(codes))
        words = [self.texts.take(part[example[best]]).to_pylist() for part in counted.parts]
        return pd.Series([" ".join(parts) for parts in zip(*words, strict=True)], keys[best], dtype=object)

    def counts(self, keys: np.ndarray | pd.Index, width: int | None = None) -> sparse.csr_array:
        """[rows, keys]: how often each row has each of these terms."""
        columns = pd.Index(keys).get_indexer(self.keys)
        found = np.flatnonzero(columns >= 0)
        entries = (np.ones(len(found), np.float32), (self.rows[found], columns[found].astype(np.int32)))
        return sparse.csr_array(entries, (self.row_count, len(keys) if width is None else width))
