"""Rows of `post_features`, taken apart once for the features and the text model alike."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from io_pipeline.studies.content.terms import Terms

Result = TypeVar("Result")
_NOT_TOPICAL = pa.array([*ENGLISH_STOP_WORDS, "@user"])


class Rows:
    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self._kept: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.table)

    def numbers(self, name: str) -> np.ndarray:
        """Missing values are NaN."""
        return self.table[name].to_numpy().astype(np.float32)

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """Whatever follows from these rows and `key` alone is worked out once."""
        if key not in self._kept:
            self._kept[key] = work()
        return self._kept[key]

    def terms(self, name: str) -> Terms:
        derived = {"topical_words": self._topical_words, "bigrams": lambda: self.terms("topical_words").bigrams()}
        return self.once(name, derived.get(name, lambda: Terms.of(self.table[name])))

    def _topical_words(self) -> Terms:
        words = self.terms("words")
        is_topical = ~pc.is_in(words.texts, _NOT_TOPICAL).to_numpy(zero_copy_only=False)
        return words.where(is_topical[words.parts[0]])
