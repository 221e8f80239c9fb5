"""The studies' models as signals. Each is fitted on some labelled accounts, and scores any others."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
from joblib import parallel_config
from scipy import sparse
from scipy.special import logit
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from io_pipeline.parallel import core_count
from io_pipeline.scoring.calendar import calendar_terms
from io_pipeline.scoring.coordination import COVERT_SCORE
from io_pipeline.settings import ContentSettings, GraphSettings
from io_pipeline.studies.accounts.models import FOREST, AccountModel, usable_features
from io_pipeline.studies.content.features import GROUPS, STORED, FeatureBuilder
from io_pipeline.studies.content.models import Stacked
from io_pipeline.studies.content.rows import Rows
from io_pipeline.studies.content.terms import Terms
from io_pipeline.studies.graph.detector import Detector
from io_pipeline.studies.graph.features import EncodedGraph
from io_pipeline.studies.graph.tasks import Part

_TREES = 300
_ACCOUNTS_WORTH_THREADS = 2000
_TRAINING_POSTS, _POSTS_JUDGED = 12_000, 30
_MAX_TERMS = 100_000
# A chance of 1 in 1,000, which is about where flags begin.
_HALF_WAY_SURPRISE = 3
_TERM_FORMS = {"words": "“{}”", "hashtags": "#{}", "subreddit": "r/{}", "domain": "{}"}


class Signal(Protocol):
    # The study that it comes from.
    family: str

    def logits(self, train: Part, scored: np.ndarray) -> np.ndarray:
        """For the `scored` accounts, from a fit on `train` alone. NaN where it has nothing to go on."""


def _logits_of(probabilities: np.ndarray) -> np.ndarray:
    return logit(probabilities.clip(0.002, 0.998))


def _on_all_cores(train: Part) -> parallel_config:
    """For fitting a forest. Its votes are counted on one core, as their order decides the last digits."""
    return parallel_config("threading", n_jobs=core_count() if len(train.nodes) >= _ACCOUNTS_WORTH_THREADS else 1)


@dataclass
class GraphSignal:
    data: EncodedGraph
    # Each account's node.
    nodes: np.ndarray
    model: str
    settings: GraphSettings
    seed: int
    family = "graph"

    def logits(self, train: Part, scored: np.ndarray) -> np.ndarray:
        random = np.random.default_rng(self.seed)
        is_validation = np.zeros(len(train.nodes), bool)
        for label in (0, 1):
            is_validation[random.permutation(np.flatnonzero(train.labels == label))[::5]] = True
        fitting, validation = (
            Part(self.nodes[train.nodes[rows]], train.labels[rows]) for rows in (~is_validation, is_validation)
        )
        detector = Detector(self.model, self.settings, self.seed).fit(self.data, fitting, validation)
        return _logits_of(detector.scores(self.data)[self.nodes[scored]])


@dataclass
class AccountSignal:
    """The accounts paper's forest."""

    accounts: pd.DataFrame
    features: list[str]
    seed: int
    family = "accounts"

    def logits(self, train: Part, scored: np.ndarray) -> np.ndarray:
        model = AccountModel(FOREST, self.features, self.seed, _TREES)
        with _on_all_cores(train):
            model.fit(self.accounts.iloc[train.nodes], train.labels)
        return _logits_of(model.scores(self.accounts.iloc[scored]))


@dataclass
class HabitSignal:
    """Randomised trees on all that is known of how an account posts."""

    accounts: pd.DataFrame
    features: list[str]
    seed: int
    family = "accounts"

    def logits(self, train: Part, scored: np.ndarray) -> np.ndarray:
        x = self.accounts[usable_features(self.accounts.iloc[train.nodes], train.labels, self.features)].to_numpy(float)
        if not x.shape[1]:
            return np.full(len(scored), np.nan)
        model = make_pipeline(SimpleImputer(strategy="median"), ExtraTreesClassifier(_TREES, random_state=self.seed))
        x = np.arcsinh(x)
        with _on_all_cores(train):
            model.fit(x[train.nodes], train.labels)
        return _logits_of(model.predict_proba(x[scored])[:, 1])


@dataclass
class SampledPosts:
    """Rows of `post_features` with their account's number in `node`, and their place in its sample in `place`."""

    table: pa.Table
    account_count: int
    tainted: set[str]

    @cached_property
    def nodes(self) -> np.ndarray:
        return self.table["node"].to_numpy()

    @cached_property
    def by_account(self) -> sparse.csr_array:
        """[accounts, rows]: sums an account's rows."""
        entries = (np.ones(len(self.nodes), np.float32), (self.nodes, np.arange(len(self.nodes))))
        return sparse.csr_array(entries, (self.account_count, len(self.nodes)))

    def mean_style(self) -> pd.DataFrame:
        names = [name for name in STORED["content"].split() if name not in self.tainted]
        return (
            self.table.select(["node", *names])
            .to_pandas()
            .groupby("node")
            .mean()
            .reindex(range(self.account_count))
            .add_prefix("mean_")
        )


@dataclass
class PostSignal:
    """The content paper's classifier, averaged over an account's posts."""

    posts: SampledPosts
    settings: ContentSettings
    seed: int
    family = "content"

    def logits(self, train: Part, scored: np.ndarray) -> np.ndarray:
        posts, places = self.posts, self.posts.table["place"].to_numpy()
        label_of = np.full(posts.account_count, -1)
        label_of[train.nodes] = train.labels
        labels = label_of[posts.nodes]
        # Every account's first post comes before any account's second.
        io, controls = (
            rows[np.argsort(places[rows], kind="stable")]
            for rows in (np.flatnonzero(labels == label) for label in (1, 0))
        )
        io = io[: _TRAINING_POSTS // 3]
        rows, judged = (
            np.sort(np.concatenate([io, controls[: 2 * len(io)]])),
            np.flatnonzero(np.isin(posts.nodes, scored) & (places < _POSTS_JUDGED)),
        )
        if min(len(io), len(controls)) < self.settings.min_train_posts or not len(judged):
            return np.full(len(scored), np.nan)
        training, builder = (
            Rows(posts.table.take(rows)),
            FeatureBuilder(self.settings, set(GROUPS) - {"network"} - posts.tainted, self.seed),
        )
        builder.left_out |= posts.tainted
        builder.fit(training, labels[rows])
        model, sums = (
            Stacked(builder).fit(training, builder.transform(training), labels[rows]),
            np.zeros(posts.account_count),
        )
        for batch in np.array_split(judged, -(-len(judged) // 200_000)):
            testing = Rows(posts.table.take(batch))
            sums += np.bincount(
                posts.nodes[batch], _logits_of(model.scores(testing, builder.transform(testing))), len(sums)
            )
        counts = np.bincount(posts.nodes[judged], minlength=len(sums))
        # One more, neutral, post keeps an account with a single one from the extremes.
        return np.where(counts, sums / (counts + 1), np.nan)[scored]


class VocabularySignal:
    """A linear model of all the words, hashtags, subreddits and domains of an account, and of when it posts.

    `shared_months` are those that both classes cover: any other date would name a class by how it was collected.
    """

    family = "content"

    def __init__(self, posts: SampledPosts, shared_months: set[str]) -> None:
        self.has_posts = np.diff(posts.by_account.indptr) > 0
        self.counts: list[sparse.csr_array] = []
        self.terms: list[str] = []
        columns = {name: posts.table[name] for name in _TERM_FORMS if name not in posts.tainted}
        if "post_timing" not in posts.tainted:
            columns |= calendar_terms(posts.table, shared_months)
        for name, column in columns.items():
            if len((terms := Terms.of(column)).keys):
                known = terms.top(len(terms.texts)).sort_values()
                self.counts.append(posts.by_account @ terms.counts(known.index))
                self.terms += map(_TERM_FORMS.get(name, "{}").format, known)

    def _fitted(self, train: Part) -> tuple[sparse.csr_array, LogisticRegression]:
        blocks = []
        for counts in self.counts:
            # Only the training accounts decide which terms count, and for how much.
            users = np.bincount(counts[train.nodes].indices, minlength=counts.shape[1])
            is_known = users >= max(2, np.sort(users)[-_MAX_TERMS:].min())
            weights = TfidfTransformer(sublinear_tf=True, norm=None).fit(counts[train.nodes]).transform(counts)
            blocks.append(normalize(weights.multiply(is_known).tocsr()))
        x = sparse.csr_array(sparse.hstack(blocks, format="csr", dtype=np.float64))
        x.eliminate_zeros()
        return x, LogisticRegression(C=30, class_weight="balanced", solver="liblinear").fit(
            x[train.nodes], train.labels
        )

    def logits(self, train: Part, scored: np.ndarray) -> np.ndarray:
        if not self.counts:
            return np.full(len(scored), np.nan)
        x, model = self._fitted(train)
        return np.where(self.has_posts[scored], model.decision_function(x[scored]), np.nan)

    def telling_terms(self, train: Part, scored: np.ndarray) -> list[list[str]]:
        """For each account, the terms that raise its score most."""
        if not self.counts:
            return [[] for _ in scored]
        x, model = self._fitted(train)
        pushes = sparse.csr_array(x[scored].multiply(model.coef_[0].clip(0)))
        rows = (slice(start, end) for start, end in zip(pushes.indptr, pushes.indptr[1:], strict=False))
        return [
            [
                self.terms[pushes.indices[row][place]]
                for place in np.argsort(-pushes.data[row])[:4]
                if pushes.data[row][place]
            ]
            for row in rows
        ]


@dataclass
class CoordinationSignal:
    """Evidence of coordination, which needs no fit."""

    scores: np.ndarray
    family = "coordination"

    def logits(self, train: Part, scored: np.ndarray) -> np.ndarray:
        return self.scores[scored]


def coordination_evidence(accounts: pd.DataFrame) -> np.ndarray:
    """From 0 to 1, and on one scale in every collection. Under a flag, the coordination score is not: it ranks within one."""
    surprise = -np.log10(accounts["p_value"].to_numpy())
    short_of_a_flag = surprise / (surprise + _HALF_WAY_SURPRISE) / 2
    return np.where(
        accounts["is_coordinated"], np.minimum(accounts["coordination_score"], COVERT_SCORE), short_of_a_flag
    )
