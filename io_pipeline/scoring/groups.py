"""Sorts the flagged accounts into groups."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from io_pipeline.scoring.neighbours import components, nearest

# Two cores whose traces have this cosine are parts of one group, such as a farm's batches.
_SAME_GROUP_LIKENESS = 0.5
_CORES_COMPARED = 5


def _profiles(labels: np.ndarray, portraits: sparse.csr_array) -> sparse.csr_array:
    membership = sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))
    return normalize(membership @ portraits)


def find_groups(is_flagged: np.ndarray, links: pd.DataFrame, portraits: sparse.csr_array) -> pd.Series:
    """A number for each flagged node. Accounts that a test linked stay together, and the others go where they fit best."""
    links = links[is_flagged[links["node"]] & is_flagged[links["other"]]]
    flagged = np.flatnonzero(is_flagged)
    linked = np.union1d(links["node"], links["other"])
    if not len(linked):
        return pd.Series(np.arange(len(flagged)), flagged)
    cores = pd.factorize(components(links["node"], links["other"], len(is_flagged))[linked])[0]
    profiles = _profiles(cores, portraits[linked])
    alike = nearest(profiles, _CORES_COMPARED)
    alike = alike[alike["likeness"] >= _SAME_GROUP_LIKENESS]
    groups = components(alike["node"], alike["other"], profiles.shape[0])[cores]
    loose = np.setdiff1d(flagged, linked)
    fits = portraits[loose] @ _profiles(groups, portraits[linked]).T
    best_fits = np.ravel(fits.argmax(axis=1)) if len(loose) else groups[:0]
    return pd.Series(np.concatenate([groups, best_fits]), np.concatenate([linked, loose])).sort_index()
