"""Where a post's hashtags stand in two networks of the training posts' hashtags."""

from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from io_pipeline.encodings.network import clustering, pagerank
from io_pipeline.studies.content.terms import Terms

_MAX_HASHTAGS = 1000
NAMES = [
    f"{summary} {measure} of hashtags, {network} network"
    for summary in ("mean", "highest")
    for network in ("co-occurring", "co-shared")
    for measure in ("degree", "clustering", "PageRank")
]


class HashtagNetwork:
    """Two hashtags co-occur if one post has both, and are co-shared if one account used both."""

    def fit(self, hashtags: Terms, accounts: Terms) -> Self:
        self.keys = hashtags.top(_MAX_HASHTAGS).index
        by_post = hashtags.counts(self.keys)
        measures = []
        for uses in (by_post, accounts.counts(pd.unique(accounts.keys)).T @ by_post):
            together = sparse.triu((uses.T @ uses) > 0, 1).astype(np.float64)
            adjacency = sparse.csr_array(together + together.T)
            measures += [np.diff(adjacency.indptr), clustering(adjacency), pagerank(adjacency) * len(self.keys)]
        self.measures = np.column_stack(measures).astype(np.float32)
        return self

    def transform(self, hashtags: Terms) -> np.ndarray:
        counts = hashtags.counts(self.keys)
        highest = np.zeros((hashtags.row_count, self.measures.shape[1]), np.float32)
        np.maximum.at(highest, counts.tocoo().row, self.measures[counts.indices])
        return np.hstack([counts @ self.measures / np.maximum(hashtags.lengths, 1)[:, None], highest])
