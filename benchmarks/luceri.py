"""Luceri et al.'s unsupervised method: TF-IDF similarity networks, fused, and ranked by eigenvector centrality."""

from functools import reduce

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.metrics import roc_auc_score

from io_pipeline.encodings.network import hits
from io_pipeline.pipeline.tables.together import open_posts
from io_pipeline.scoring.neighbours import nearest
from io_pipeline_tests.inputs import inputs_with

_TRACES = [
    "select account_id, reposted_post_id from posts where is_repost",
    "select account_id, url from url_shares",
    "select account_id, hashtags::varchar from posts where len(hashtags) >= 3 and not is_repost",
    "select account_id, reposted_account_id from posts where posted_at <= snowflake_time(reposted_post_id) + interval 10 second",
]
# Their fifth network links the authors of texts whose sentence embeddings have this cosine. Here it is tried in two
# forms: with the texts' TF-IDF vectors, and with equal words.
_TEXT_COSINE = 0.7
_TEXTS_COMPARED = 20
_TEXTS = """select account_id, array_to_string(words_in(text), ' ') as words from posts
    where not is_repost and len(words_in(text)) >= 4"""
_PRUNED_PERCENTILES = (0, 80, 95, 99)


def _similarity(rows, accounts):
    items, names = pd.factorize(rows.iloc[:, 1])
    places = accounts.get_indexer(rows["account_id"]), items
    vectors = TfidfTransformer().fit_transform(
        sparse.csr_array((np.ones(len(rows)), places), (len(accounts), len(names)))
    )
    return sparse.csr_array(sparse.triu(vectors @ vectors.T, 1))


def _similar_texts(texts, accounts):
    vectors = TfidfVectorizer(dtype=np.float32).fit_transform(texts["words"])
    pairs = nearest(sparse.csr_array(vectors), _TEXTS_COMPARED)
    pairs = pairs[pairs["likeness"] >= _TEXT_COSINE]
    authors = accounts.get_indexer(texts["account_id"])
    ends = np.sort([authors[pairs["node"]], authors[pairs["other"]]], axis=0)
    means = pairs["likeness"].groupby(list(ends)).mean()
    places = means.index.get_level_values(0), means.index.get_level_values(1)
    return sparse.csr_array(sparse.triu(sparse.csr_array((means, places), (len(accounts), len(accounts))), 1))


def _pruned(network, percentile):
    return network.multiply(network >= np.percentile(network.data, percentile))


def rankings(lake, campaign):
    """By account: a column for each way to compare texts, and to prune and weigh the edges."""
    with open_posts(inputs_with(lake), [campaign]) as database:
        accounts = pd.Index(database.connection.execute("select distinct account_id from posts").df()["account_id"])
        *traces, texts = (database.connection.execute(query).df().dropna() for query in [*_TRACES, _TEXTS])
    networks = [_similarity(rows, accounts) for rows in traces if len(rows)]
    text_forms = [[_similarity(texts, accounts)], [_similar_texts(texts, accounts)]] if len(texts) else [[]]
    columns = []
    for of_texts in text_forms:
        for percentile in _PRUNED_PERCENTILES:
            kept = [_pruned(network, percentile) for network in [*networks, *of_texts] if network.nnz]
            fused = reduce(lambda one, other: one.maximum(other), kept)
            columns += [hits(sparse.csr_array(edges + edges.T)) for edges in (fused, 1.0 * (fused > 0))]
    return pd.DataFrame(np.column_stack(columns), accounts)


def best_auc(ranked, is_io):
    """The best of the ways, chosen with the answers in hand."""
    return max(roc_auc_score(is_io, ranked[way].reindex(is_io.index, fill_value=0)) for way in ranked)
