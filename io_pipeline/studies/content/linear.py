"""A sparse linear model of a post's words, subreddit, domain and style."""

import threading
import warnings
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

from io_pipeline.studies.content.rows import Rows

# The length of each part of a row's vector.
_WEIGHTS = {"words": 1.0, "subreddit": 1.0, "domain": 0.6}
_SUBREDDIT_NAME_WEIGHT, _STYLE_WEIGHT = 0.8, 0.7
_FOLDS = 4
# It has one random generator for the whole process, so two fits at once would draw each other's numbers.
_LIBLINEAR = threading.Lock()
_NAME_PIECES = HashingVectorizer(analyzer="char_wb", ngram_range=(4, 4), n_features=2**15, alternate_sign=False)


class TextVectors:
    def __init__(self, left_out: set[str]) -> None:
        self.columns = [name for name in _WEIGHTS if name not in left_out]

    def fit(self, rows: Rows, style: np.ndarray) -> Self:
        self.keys = {name: pd.Index(np.sort(pd.unique(rows.terms(name).keys))) for name in self.columns}
        self.idfs = {
            name: TfidfTransformer(sublinear_tf=True).fit(rows.terms(name).counts(keys))
            for name, keys in self.keys.items()
            if len(keys)
        }
        self.mean, self.spread = style.mean(axis=0), style.std(axis=0) + 1e-6
        return self

    def transform(self, rows: Rows, style: np.ndarray) -> list[sparse.csr_array | np.ndarray]:
        """Blocks of columns."""
        blocks = [
            idf.transform(rows.terms(name).counts(self.keys[name])) * _WEIGHTS[name] for name, idf in self.idfs.items()
        ]
        if "subreddit" in self.idfs:
            # Pieces of its name carry over to subreddits that training never saw.
            terms = rows.terms("subreddit")
            names = _NAME_PIECES.transform([*terms.texts.to_pylist(), ""])
            name_of_row = np.full(len(rows), len(terms.texts))
            name_of_row[terms.rows] = terms.parts[0]
            blocks.append(names[name_of_row] * _SUBREDDIT_NAME_WEIGHT)
        return [*blocks, ((style - self.mean) / self.spread).clip(-2, 2) * (_STYLE_WEIGHT / style.shape[1] ** 0.5)]


class LinearText:
    """The mean of one fit for each fold, which also gives every training row a score from a fit without it."""

    def __init__(self, left_out: set[str], seed: int) -> None:
        self.vectors, self.seed = TextVectors(left_out), seed

    def fit(self, rows: Rows, style: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Self:
        blocks = self.vectors.fit(rows, style).transform(rows, style)
        x = sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr", dtype=np.float64)
        # A control in the test set is always a new account, while an IO account may not be.
        folds = np.where(labels == 1, np.cumsum(labels), pd.factorize(rows.terms("account_id").keys)[0]) % _FOLDS
        if len(np.unique(folds[labels == 0])) < 2:
            folds = np.where(labels == 1, folds, np.cumsum(1 - labels) % _FOLDS)
        self.held_out_logits, self.coefficients, self.intercept = np.zeros(len(labels)), np.zeros(x.shape[1]), 0.0
        for fold in range(_FOLDS):
            is_held_out = folds == fold
            model = LogisticRegression(
                C=10, solver="liblinear", dual=True, tol=0.1, max_iter=15, random_state=self.seed
            )
            training = x[~is_held_out], labels[~is_held_out], weights[~is_held_out]
            with _LIBLINEAR, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(*training)
            self.held_out_logits[is_held_out] = x[is_held_out] @ model.coef_[0] + model.intercept_[0]
            self.coefficients += model.coef_[0] / _FOLDS
            self.intercept += model.intercept_[0] / _FOLDS
        return self

    def logits(self, rows: Rows, style: np.ndarray) -> np.ndarray:
        blocks = self.vectors.transform(rows, style)
        parts = np.split(self.coefficients, np.cumsum([block.shape[1] for block in blocks])[:-1])
        return self.intercept + np.sum([block @ part for block, part in zip(blocks, parts, strict=True)], axis=0)
