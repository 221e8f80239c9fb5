"""Splits by account."""

import hashlib

import numpy as np
import pandas as pd


def account_ranks(accounts: pd.DataFrame, seed: int) -> np.ndarray:
    """A random number for each account that depends on the seed and that account alone."""
    keys = (
        f"{seed}\x1f{platform}\x1f{name}"
        for platform, name in zip(accounts["platform"], accounts["account_id"], strict=True)
    )
    return np.array([int.from_bytes(hashlib.sha256(key.encode()).digest()[:7]) for key in keys], np.int64)


def split_rows(rows: np.ndarray, ranks: np.ndarray, *shares: float) -> list[np.ndarray]:
    """A part for each share, of at least one row, and then the rest."""
    sizes = [max(1, round(share * len(rows))) for share in shares]
    return [np.sort(part) for part in np.split(rows[np.argsort(ranks[rows], kind="stable")], np.cumsum(sizes))]


def is_first_half(ranks: np.ndarray) -> np.ndarray:
    """Half of the accounts by their ranks, whichever others there are."""
    return ranks < 2**55


def is_one_sided(is_present: np.ndarray, labels: np.ndarray) -> bool:
    """Whether a field is absent, or is there for far more of one class than of the other."""
    shares = [is_present[labels == label].mean() for label in np.unique(labels)]
    return bool(min(shares) == 0 or max(shares) - min(shares) > 0.5)


def like_platforms(platforms: pd.Series, is_candidate: np.ndarray | pd.Series, wanted: set[str]) -> pd.Series:
    """The candidates on the wanted platforms. Failing those, a plain table that names none may be of any."""
    is_alike = platforms.isin(wanted) & is_candidate
    return is_alike if is_alike.any() else (("other" in wanted) | (platforms == "other")) & is_candidate
