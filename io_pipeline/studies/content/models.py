"""The paper's forest, and a stacked model that is about as good and far cheaper."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier, RandomForestClassifier

from io_pipeline.parallel import core_count, ordered_map
from io_pipeline.studies.content.features import Block, FeatureBuilder, as_dense, names_of
from io_pipeline.studies.content.linear import LinearText
from io_pipeline.studies.content.rows import Rows

_ROWS_AT_ONCE = 20_000
_TREE_ROWS, _TREE_COLUMNS = 4000, 250


def _in_batches(score: Callable[[slice], np.ndarray], size: int) -> np.ndarray:
    """Threads take batches of rows. Were they to take trees, the order of their votes would change the last digits."""
    step = min(_ROWS_AT_ONCE, -(-size // core_count()))
    return np.concatenate(list(ordered_map(score, (slice(first, first + step) for first in range(0, size, step)))))


class Forest:
    def __init__(self, builder: FeatureBuilder) -> None:
        self.forest = RandomForestClassifier(builder.settings.trees, max_features="sqrt", random_state=builder.seed)

    def fit(self, rows: Rows, blocks: list[Block], labels: np.ndarray) -> Self:
        self.forest.set_params(n_jobs=core_count()).fit(as_dense(blocks), labels).set_params(n_jobs=1)
        self.importances = self.forest.feature_importances_
        return self

    def scores(self, rows: Rows, blocks: list[Block]) -> np.ndarray:
        return _in_batches(lambda some: self.forest.predict_proba(as_dense(blocks, rows=some))[:, 1], len(rows))


class Stacked:
    """The mean of three scores.

    They come from a linear text model, from histogram boosting on that model's held-out score and the plain
    features, and from a few randomised trees on the paper's features, which also give the importances.
    """

    def __init__(self, builder: FeatureBuilder) -> None:
        self.builder, self.trees = builder, ExtraTreesClassifier(50, random_state=builder.seed)

    def fit(self, rows: Rows, blocks: list[Block], labels: np.ndarray) -> Self:
        """Steps of the ladder often give the text model, or the boosting, the same features, and then share it."""
        builder, weights, style, plain = self.builder, _account_weights(rows, labels), _style(blocks), _plain(blocks)
        self.linear = rows.once(
            (builder, *names_of(style)),
            lambda: LinearText(builder.left_out, builder.seed).fit(rows, as_dense(style), labels, weights),
        )
        boosting = HistGradientBoostingClassifier(
            max_iter=50, max_depth=4, max_features=0.15, max_bins=32, early_stopping=False, random_state=builder.seed
        )
        self.boosting = rows.once(
            (self.linear, *names_of(plain)),
            lambda: boosting.fit(np.column_stack([self.linear.held_out_logits, as_dense(plain)]), labels, weights),
        )
        used = np.concatenate([_rows_using(block.values) for block in blocks])
        self.columns = np.sort(np.argsort(-used, kind="stable")[:_TREE_COLUMNS])
        # Rows are in the order of their hashes, so every nth one is a random sample.
        some = slice(None, None, -(-len(labels) // _TREE_ROWS))
        self.trees.fit(as_dense(blocks, self.columns, some), labels[some], weights[some])
        self.importances = np.zeros(len(used))
        self.importances[self.columns] = self.trees.feature_importances_
        return self

    def scores(self, rows: Rows, blocks: list[Block]) -> np.ndarray:
        logits = rows.once(self.linear, lambda: self.linear.logits(rows, as_dense(_style(blocks))))
        boosted = rows.once(
            self.boosting,
            lambda: self.boosting.predict_proba(np.column_stack([logits, as_dense(_plain(blocks))]))[:, 1],
        )
        voted = _in_batches(
            lambda some: self.trees.predict_proba(as_dense(blocks, self.columns, some)) @ self.trees.classes_, len(rows)
        )
        return (expit(logits) + boosted + voted) / 3


def _plain(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.is_plain]


def _style(blocks: list[Block]) -> list[Block]:
    return [block for block in _plain(blocks) if block.group in ("content", "url_domain")]


def _rows_using(values: Any) -> np.ndarray:
    is_sparse = sparse.issparse(values)
    return np.bincount(values.indices, minlength=values.shape[1]) if is_sparse else np.count_nonzero(values, axis=0)


def _account_weights(rows: Rows, labels: np.ndarray) -> np.ndarray:
    """Prolific accounts count for less than their posts would, or the model learns a few people's habits."""
    accounts = pd.factorize(rows.terms("account_id").keys)[0]
    weights = np.bincount(accounts)[accounts] ** -np.where(labels == 1, 0.3, 0.7)
    return weights / (np.bincount(labels, weights) / np.bincount(labels))[labels]


MODELS: dict[str, type[Forest | Stacked]] = {"forest": Forest, "stacked": Stacked}
