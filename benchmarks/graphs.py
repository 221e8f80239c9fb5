"""Random graphs with communities and hubs, of mean degree about 45."""

import numpy as np
import pandas as pd
from scipy import sparse

from io_pipeline.coordination.account_graph import AccountGraph

COMMUNITIES = 20


def community_graph(size, seed):
    """The graph, and each node's community. Most edges are random, so that telling them apart is not trivial."""
    random, count = np.random.default_rng(seed), size * 23
    weights = random.lognormal(0, 0.7, size)
    first, second = random.choice(size, (2, count), p=weights / weights.sum())
    second = np.where(random.random(count) < 0.15, second // COMMUNITIES * COMMUNITIES + first % COMMUNITIES, second)
    edges = np.unique(np.sort(np.column_stack([first, second])[first != second]), axis=0)
    rows, taus = (np.repeat(np.arange(len(edges)), 20), random.exponential(12, 20 * len(edges)).astype(int).clip(0, 99))
    co_urls = sparse.csr_array((np.ones(len(rows)), (rows, taus)), (len(edges), 100))
    domains = (2500 ** random.random(size * 150)).astype(int)
    counts = sparse.csr_array((np.ones(len(domains)), (np.repeat(np.arange(size), 150), domains)), (size, 2501))
    accounts = pd.DataFrame({"platform": "twitter", "account_id": np.arange(size).astype(str), "campaign": "c"})
    return AccountGraph(accounts, edges, co_urls, counts, np.arange(2501).astype(str)), np.arange(size) % COMMUNITIES
