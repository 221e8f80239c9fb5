"""Rows of `post_features`, taken apart once for the features and the text model alike."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from io_pipeline.studies.content.terms import Terms

_NOT_TOPICAL = pa.array([*ENGLISH_STOP_WORDS, "@user"])


class Rows:
    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self._terms: dict[str, Terms] = {}

    def __len__(self) -> int:
        return len(self.table)

    def numbers(self, name: str) -> np.ndarray:
        """Missing values are NaN."""
        return self.table[name].to_numpy().astype(np.float32)

    def terms(self, name: str) -> Terms:
        if name not in self._terms:
            derived = {"topical_words": lambda: self._topical_words, "bigrams": lambda: self._topical_words.bigrams()}
            self._terms[name] = derived[name]() if name in derived else Terms.of(self.table[name])
        return self._terms[name]

    @cached_property
    def _topical_words(self) -> Terms:
        words = self.terms("words")
        is_topical = ~pc.is_in(words.texts, _NOT_TOPICAL).to_numpy(zero_copy_only=False)
        return words.where(is_topical[words.parts[0]])
