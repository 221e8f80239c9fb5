"""The censored graph of some accounts, with their domain counts, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass(frozen=True)
class AccountGraph:
    # One row per node: platform, account_id, campaign.
    accounts: pd.DataFrame
    # [edges, 2] node numbers, the smaller first, sorted.
    edges: np.ndarray
    # [edges, bins] co-URLs, both directions together.
    co_urls: sparse.csr_array
    # [nodes, domains] shares, and the domains' names in alphabetical order.
    domain_counts: sparse.csr_array
    domains: np.ndarray

    @classmethod
    def from_rows(cls, accounts: pd.DataFrame, edge_bins: pd.DataFrame, domains: pd.DataFrame, bins: int) -> Self:
        """From (node_a, node_b, tau, n) rows and (node, domain, shares) rows."""
        size = len(accounts)
        keys, edge_of_row = np.unique(
            edge_bins["node_a"].to_numpy(np.int64) * size + edge_bins["node_b"].to_numpy(np.int64), return_inverse=True
        )
        bin_of_row = edge_bins["tau"].to_numpy(np.int64) - 1
        domain_of_row, names = pd.factorize(domains["domain"], sort=True)
        return cls(
            accounts.reset_index(drop=True),
            np.column_stack(np.divmod(keys, max(size, 1))),
            sparse.csr_array((edge_bins["n"].to_numpy(np.int64), (edge_of_row, bin_of_row)), (len(keys), bins)),
            sparse.csr_array(
                (domains["shares"].to_numpy(np.int64), (domains["node"].to_numpy(np.int64), domain_of_row)),
                (size, len(names)),
            ),
            np.asarray(names, dtype=object),
        )

    def __len__(self) -> int:
        return len(self.accounts)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        rows, columns = np.concatenate([self.edges, self.edges[:, ::-1]]).T.astype(np.int32)
        return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(self), len(self)))

    def without(self, nodes: np.ndarray) -> "AccountGraph":
        """The graph as it would be had these accounts never been collected."""
        is_kept = np.ones(len(self), bool)
        is_kept[nodes] = False
        is_edge_kept = is_kept[self.edges].all(axis=1)
        return AccountGraph(
            self.accounts[is_kept].reset_index(drop=True),
            (np.cumsum(is_kept) - 1)[self.edges[is_edge_kept]],
            self.co_urls[np.flatnonzero(is_edge_kept)],
            self.domain_counts[np.flatnonzero(is_kept)],
            self.domains,
        )
