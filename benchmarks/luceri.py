"""Luceri et al.'s unsupervised method: TF-IDF similarity networks, fused, and ranked by eigenvector centrality."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import roc_auc_score

from io_pipeline.encodings.network import hits
from io_pipeline.pipeline.tables.together import open_posts
from io_pipeline_tests.inputs import inputs_with

# Their fifth network compares sentence embeddings. Here the same words stand in, which is how simulated operators copy.
_TRACES = [
    "select account_id, reposted_post_id from posts where is_repost",
    "select account_id, url from url_shares",
    "select account_id, hashtags::varchar from posts where len(hashtags) >= 3 and not is_repost",
    "select account_id, reposted_account_id from posts where posted_at <= snowflake_time(reposted_post_id) + interval 10 second",
    "select account_id, words_in(text)::varchar from posts where not is_repost and len(words_in(text)) >= 4",
]


def best_auc(lake, campaign, truth):
    """The best of several ways to prune and weigh the edges, chosen with the answers in hand."""
    accounts, networks = pd.Index(truth["account_id"]), []
    with open_posts(inputs_with(lake), [campaign]) as database:
        for query in _TRACES:
            rows = database.connection.execute(query).df().dropna()
            if len(rows):
                items, names = pd.factorize(rows.iloc[:, 1])
                counts = sparse.csr_array(
                    (np.ones(len(rows)), (accounts.get_indexer(rows["account_id"]), items)), (len(accounts), len(names))
                )
                vectors = TfidfTransformer().fit_transform(counts)
                networks.append(np.triu((vectors @ vectors.T).toarray(), 1))
    aucs = []
    for percentile in (0, 80, 95, 99):
        fused = np.max(
            [one * (one >= np.percentile(one[one > 0], percentile)) for one in networks if one.any()], axis=0
        )
        for edges in (fused, 1.0 * (fused > 0)):
            aucs.append(roc_auc_score(truth["is_io"], hits(sparse.csr_array(edges + edges.T))))
    return max(aucs)
