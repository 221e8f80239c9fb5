"""Domain censoring (section 4.3): hide the domains that give one operation away."""

from typing import Self

import numpy as np
from scipy import sparse

UNCOMMON = "UNCOMMON"


class DomainCensor:
    """Fitted on training accounts. Domains are known by name, so it applies to any graph."""

    def __init__(self, gamma_max: float, k_top: int) -> None:
        self.gamma_max, self.k_top = gamma_max, k_top

    def fit(self, counts: sparse.csr_array, domains: np.ndarray, labels: np.ndarray) -> Self:
        io_counts, control_counts = (counts[np.flatnonzero(labels == label)].sum(axis=0) for label in (1, 0))
        seen = np.flatnonzero(control_counts)
        # Equation 1, as one division, so that a ratio that is exactly gamma_max is not rounded over it.
        gamma = (io_counts[seen] * float(control_counts.sum())) / (
            control_counts[seen] * float(max(io_counts.sum(), 1))
        )
        allowed = seen[gamma <= self.gamma_max]
        by_count = allowed[np.argsort(-(io_counts + control_counts)[allowed], kind="stable")]
        self.kept: list[str] = list(domains[by_count[: self.k_top]])
        self.pooled: list[str] = list(domains[by_count[self.k_top :]])
        return self

    @property
    def names(self) -> list[str]:
        return [*self.kept, UNCOMMON]

    def transform(self, counts: sparse.csr_array, domains: np.ndarray) -> sparse.csr_array:
        """[accounts, kept domains + 1]. A censored domain adds to no column."""
        column_of = {name: column for column, name in enumerate(self.kept)} | dict.fromkeys(self.pooled, len(self.kept))
        columns = np.array([column_of.get(name, -1) for name in domains], np.int64)
        rows = np.flatnonzero(columns >= 0)
        pooling = sparse.csr_array((np.ones(len(rows)), (rows, columns[rows])), (len(domains), len(self.names)))
        return sparse.csr_array(counts @ pooling)
