"""The paper's features of a post-URL pair, each with a readable name and a group. Lists and topics are fitted."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from io_pipeline.evaluation.splits import is_one_sided
from io_pipeline.lookups.domain_lists import CATEGORIES
from io_pipeline.lookups.lexicon import lexicon_categories
from io_pipeline.settings import ContentSettings
from io_pipeline.studies.content import hashtag_network
from io_pipeline.studies.content.rows import Rows
from io_pipeline.studies.content.terms import keys_of
from io_pipeline.studies.content.topics import Topics

GROUPS = ("content", "url_domain", "meta_content", "meta_domain", "post_timing", "account_timing", "network")
_CLASSES = {"IO": 1, "control": 0}
_SUBREDDITS = 100
STORED = {
    "content": """word_count character_count letters_per_word upper_case_share capitalised_word_share non_ascii_share
        digit_count exclamation_count question_mark_count comma_count full_stop_count straight_quote_count
        curly_quote_count bracket_count starts_with_capital ends_with_full_stop positive_sentiment negative_sentiment
        url_count url_word_count url_path_length is_repost is_reply mention_count hashtag_count""",
    "post_timing": "hour_of_day day_of_week",
    "account_timing": "days_since_creation created_before_2013 younger_than_90_days",
}
_META_KINDS = {"word": "topical_words", "bigram": "bigrams", "hashtag": "hashtags", "mention": "mentions"}
# What only one of the platforms has, or has in another sense.
_PLATFORM_BOUND = {"is_repost", "is_reply", "mention_count", "hashtag_count", "hashtags", "mentions", "subreddit"}


@dataclass(frozen=True)
class Block:
    group: str
    names: list[str]
    # [rows, names], dense or sparse.
    values: Any
    # Not a list's terms, a topic or a category of words.
    is_plain: bool = False


class FeatureBuilder:
    def __init__(self, settings: ContentSettings, groups: set[str], seed: int, is_cross_platform: bool = False) -> None:
        self.settings, self.groups, self.seed = settings, groups, seed
        self.left_out = set(_PLATFORM_BOUND) if is_cross_platform else set()

    def fit(self, rows: Rows, labels: np.ndarray) -> Self:
        stored = [name for names in STORED.values() for name in names.split()]
        # A value that one class lacks would tell the classes apart by how they were collected.
        self.left_out |= {name for name in stored if is_one_sided(~np.isnan(rows.numbers(name)), labels)}
        size, in_category = self.settings.top_terms, self._categories(rows) > 0
        self.tops: dict[tuple[str, str], pd.Series] = {}
        for name, label in _CLASSES.items():
            for kind, column in {**_META_KINDS, "subreddit": "subreddit", "domain": "domain"}.items():
                self.tops[name, kind] = rows.terms(column).top(size, labels == label)
            for category, is_in in zip(CATEGORIES, in_category.T, strict=True):
                self.tops[name, f"{category} domain"] = rows.terms("domain").top(size, (labels == label) & is_in)
        self.subreddits = rows.terms("subreddit").top(_SUBREDDITS)
        self.topics = Topics(self.settings.topics, self.seed).fit(rows.terms("topical_words"))
        if "network" in self.groups:
            self.network = hashtag_network.HashtagNetwork().fit(rows.terms("hashtags"), rows.terms("account_id"))
        return self

    def lists(self) -> list[dict[str, Any]]:
        """What the numbered features stand for."""
        lists = {f"top {name} {kind}": list(terms) for (name, kind), terms in self.tops.items()}
        lists["topic"] = self.topics.descriptions()
        return [{"list": name, "terms": ", ".join(terms)} for name, terms in lists.items() if any(terms)]

    def transform(self, rows: Rows) -> list[Block]:
        return [block for block in self._blocks(rows) if block.group in self.groups and block.names]

    def _categories(self, rows: Rows) -> np.ndarray:
        return rows.terms("domain_categories").counts(keys_of(CATEGORIES)).toarray()

    def _ranked(self, rows: Rows, name: str, kind: str, column: str) -> tuple[list[str], sparse.csr_array]:
        size = self.settings.top_terms
        names = [f"top {name} {kind} {rank + 1}" for rank in range(size)]
        return names, rows.terms(column).counts(self.tops[name, kind].index, size)

    def _blocks(self, rows: Rows) -> Iterator[Block]:
        for group, stored in STORED.items():
            if names := [name for name in stored.split() if name not in self.left_out]:
                values = np.column_stack([rows.numbers(name) for name in names])
                yield Block(group, [name.replace("_", " ") for name in names], values, is_plain=True)
        lexicon = rows.terms("lexicon_categories").counts(keys_of(lexicon_categories()))
        lexicon.data /= np.repeat(rows.numbers("word_count"), np.diff(lexicon.indptr))
        yield Block("content", [f"lexicon: {name.replace('_', ' ')}" for name in lexicon_categories()], lexicon)
        topics = self.topics.transform(rows.terms("topical_words"))
        yield Block("content", [f"topic {number + 1}" for number in range(topics.shape[1])], topics)
        if "subreddit" not in self.left_out:
            subreddits = rows.terms("subreddit").counts(self.subreddits.index)
            yield Block("content", [f"posted in r/{name}" for name in self.subreddits], subreddits)
        categories = self._categories(rows)
        yield Block("url_domain", [f"{category} domain" for category in CATEGORIES], categories, is_plain=True)
        yield from self._meta_content(rows, sparse.csr_array(categories))
        for name in _CLASSES:
            yield Block("meta_domain", *self._ranked(rows, name, "domain", "domain"))
            kinds = ["domain", *(f"{category} domain" for category in CATEGORIES)]
            is_top = [rows.terms("domain").counts(self.tops[name, kind].index).sum(axis=1) for kind in kinds]
            yield Block("meta_domain", [f"among top {name} {kind}s" for kind in kinds], np.column_stack(is_top))
        if "network" in self.groups and "hashtags" not in self.left_out:
            yield Block("network", hashtag_network.NAMES, self.network.transform(rows.terms("hashtags")), is_plain=True)

    def _meta_content(self, rows: Rows, categories: sparse.csr_array) -> Iterator[Block]:
        for name, (kind, column) in product(_CLASSES, {**_META_KINDS, "subreddit": "subreddit"}.items()):
            if column in self.left_out:
                continue
            names, counts = self._ranked(rows, name, kind, column)
            share = (counts.sum(axis=1) / np.maximum(rows.terms(column).lengths, 1))[:, None]
            yield Block("meta_content", [f"share of top {name} {kind}s"], share)
            if kind != "subreddit":
                yield Block("meta_content", names, counts)
                crossed = [f"top {name} {kind}s with a {category} URL" for category in CATEGORIES]
                yield Block("meta_content", crossed, categories.multiply(share).tocsr())


def names_of(blocks: list[Block]) -> list[tuple[str, str]]:
    """Each column's group and name."""
    return [(block.group, name) for block in blocks for name in block.names]


def as_dense(blocks: list[Block], columns: np.ndarray | None = None, rows: slice = slice(None)) -> np.ndarray:
    """The chosen columns, in ascending order, of some rows."""
    bounds = np.cumsum([0, *(len(block.names) for block in blocks)])
    columns = np.arange(bounds[-1]) if columns is None else columns
    matrix = np.empty((len(range(blocks[0].values.shape[0])[rows]), len(columns)), np.float32)
    for block, start, end in zip(blocks, bounds, bounds[1:], strict=False):
        first, last = np.searchsorted(columns, [start, end])
        if first < last:
            values = block.values[rows][:, columns[first:last] - start]
            matrix[:, first:last] = values.toarray() if sparse.issparse(values) else values
    return matrix
