"""Accounts as counts of terms, such as words, sites and hours, and linear models of those. sql/scores/term_uses.sql finds them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass(frozen=True)
class TermKind:
    # How a reason names a term.
    form: str
    # The names in labelled/taints.py that rule it out.
    barred_by: tuple[str, ...]
    # Its weight in the model of labelled campaigns, which leaves out what names accounts or is one operation's own.
    weight: float = 0


TERM_KINDS = {
    "word": TermKind("“{}”", ("content",), 1),
    "hashtag": TermKind("#{}", ("content",), 1),
    "mention": TermKind("@{}", ("content", "mentions")),
    "subreddit": TermKind("r/{}", (), 1.5),
    "repost": TermKind("the repost of {}", ("reposts", "dates")),
    "link": TermKind("{}", ("links", "dates")),
    "domain": TermKind("{}", ("links",), 0.5),
    "client": TermKind("the program {}", ("clients",)),
    "mark": TermKind("the sign {}", ("content", "reposts")),
    "form": TermKind("posts of the form “{}”", ("links", "reposts", "replies"), 0.3),
    "shape": TermKind("texts with {}", ("content", "reposts")),
    "hour": TermKind("posts at {} UTC", ("post_timing",), 0.5),
    "usual_hour": TermKind("{} UTC", ("post_timing",), 1),
    "weekday": TermKind("{}s", ()),
    "profile_word": TermKind("“{}” in the profile", ("profile",)),
    "followers": TermKind("about {} followers", ("profile",)),
    "creation": TermKind("creation in {}", ("profile", "dates")),
    "month": TermKind("posts in {}", ("dates",)),
    "week": TermKind("posts in the week of {}", ("dates",)),
    "day": TermKind("posts on {}", ("dates",), 0.5),
    "shift": TermKind("the hours after {}", ("dates", "post_timing"), 0.5),
    "subreddit_in_month": TermKind("r/{}", ("dates",), 1),
}
# A term that one account has says nothing of any other.
_MIN_USERS = 2
_MAX_TERMS = 300_000
_TERMS_TOLD = 4


def usable_kinds(tainted: Collection[str]) -> list[str]:
    return [name for name, kind in TERM_KINDS.items() if not any(taint in tainted for taint in kind.barred_by)]


@dataclass(frozen=True)
class Terms:
    # [accounts, terms]: the posts that have each.
    counts: sparse.csr_array
    # By term: kind, text, and month if it is a date.
    names: pd.DataFrame

    def __getitem__(self, rows: np.ndarray) -> "Terms":
        return Terms(self.counts[rows], self.names)

    def where(self, is_kept: np.ndarray | pd.Series) -> "Terms":
        columns = np.flatnonzero(is_kept)
        return Terms(self.counts[:, columns], self.names.iloc[columns].reset_index(drop=True))

    def common(self) -> "Terms":
        users = np.bincount(self.counts.indices, minlength=len(self.names))
        return self.where(users >= np.sort(users)[-_MAX_TERMS:].min(initial=len(users) + _MIN_USERS).clip(_MIN_USERS))

    def kinds_held_by(self, share: float) -> list[str]:
        """The kinds of term that more than this share of the accounts have."""
        kinds, distinct = pd.factorize(self.names["kind"])
        holders = np.bincount(np.unique(self._blocks(kinds, len(distinct))) % len(distinct), minlength=len(distinct))
        return distinct[holders > share * self.counts.shape[0]].tolist()

    def _blocks(self, kinds: np.ndarray, kind_count: int) -> np.ndarray:
        """For each entry of the counts, a number for its account and kind."""
        accounts = np.repeat(np.arange(self.counts.shape[0]), np.diff(self.counts.indptr))
        return accounts * kind_count + kinds[self.counts.indices]

    def named(self, names: pd.DataFrame) -> "Terms":
        """With these columns in place of its own."""
        keys = ["kind", "text"]
        found = self.names[keys].reset_index(names="own").merge(names[keys].reset_index(names="wanted"))
        entries = np.ones(len(found), np.float32), (found["own"], found["wanted"])
        return Terms(self.counts @ sparse.csr_array(entries, (len(self.names), len(names))), names)

    def rarity(self) -> np.ndarray:
        users = np.bincount(self.counts.indices, minlength=len(self.names))
        return np.log1p(self.counts.shape[0] / users).astype(np.float32)

    def vectors(self, rarity: np.ndarray) -> sparse.csr_array:
        """TF-IDF, in which each kind of term has length 1."""
        counts = self.counts
        values = (1 + np.log(counts.data)) * rarity[counts.indices]
        kinds, distinct = pd.factorize(self.names["kind"])
        blocks = self._blocks(kinds, len(distinct))
        values = values / np.sqrt(np.bincount(blocks, values**2))[blocks]
        return sparse.csr_array((values, counts.indices.astype(np.int32), counts.indptr.astype(np.int32)), counts.shape)


@dataclass(frozen=True)
class TermModel:
    kinds: list[str]
    texts: list[str]
    rarity: np.ndarray
    weights: np.ndarray
    intercept: float

    @classmethod
    def of(cls, terms: Terms, weights: np.ndarray, intercept: float) -> Self:
        """With weights for the vectors of the terms that it was fitted on."""
        return cls(
            terms.names["kind"].tolist(), terms.names["text"].tolist(), terms.rarity(), weights, float(intercept)
        )

    @cached_property
    def _names(self) -> pd.DataFrame:
        return pd.DataFrame({"kind": self.kinds, "text": self.texts}, dtype="str")

    def pushes(self, terms: Terms) -> sparse.csr_array:
        """[accounts, its terms]: what each adds to a score."""
        return sparse.csr_array(terms.named(self._names).vectors(self.rarity) * self.weights)

    def scores(self, terms: Terms) -> np.ndarray:
        return self.pushes(terms).sum(axis=1) + self.intercept

    def phrase(self, values: np.ndarray, columns: np.ndarray) -> str:
        """Names the terms with the largest values."""
        leading = [place for place in np.argsort(-values, kind="stable")[:_TERMS_TOLD] if values[place] > 0]
        return ", ".join(TERM_KINDS[self.kinds[term]].form.format(self.texts[term]) for term in columns[leading])

    def telling_terms(self, terms: Terms) -> list[str]:
        """For each account, those that raise its score most."""
        pushes = self.pushes(terms)
        rows = map(slice, pushes.indptr[:-1], pushes.indptr[1:])
        return [self.phrase(pushes.data[row], pushes.indices[row]) for row in rows]
