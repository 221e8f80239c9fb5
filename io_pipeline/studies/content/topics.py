"""Topics, by non-negative matrix factorisation of the training posts."""

import warnings
from typing import Self

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from io_pipeline.studies.content.terms import Terms

_VOCABULARY = 2000
_MAX_ROWS = 10_000


class Topics:
    def __init__(self, count: int, seed: int) -> None:
        self.count, self.seed = count, seed

    def fit(self, words: Terms) -> Self:
        self.vocabulary = words.top(_VOCABULARY)
        self.weights = np.zeros((len(self.vocabulary), self.count), np.float32)
        counts = words.counts(self.vocabulary.index)[:: -(-words.row_count // _MAX_ROWS)]
        if counts.nnz and (found := min(self.count, *counts.shape)):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = NMF(found, init="random", max_iter=20, random_state=self.seed).fit(normalize(counts))
            self.weights[:, :found] = normalize(model.components_).T
        return self

    def transform(self, words: Terms) -> np.ndarray:
        """[rows, topics]: each topic's weight per word of the post."""
        return words.counts(self.vocabulary.index) @ self.weights / np.maximum(words.lengths, 1)[:, None]

    def descriptions(self) -> list[str]:
        tops = ([place for place in np.argsort(-topic, kind="stable")[:6] if topic[place]] for topic in self.weights.T)
        return [" ".join(self.vocabulary.iloc[top]) for top in tops]
