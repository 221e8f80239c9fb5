"""When each account posts of its own accord: by hour of the day, by day, and by part of the collection's time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from io_pipeline.scoring.collection import DAY, HOUR, Collection, resolution_of

# A share that comes this promptly keeps the hours of its source.
_PROMPT_SECONDS = 2 * HOUR
# With no more sharers than this, and no known source, nothing shows that a share was a reaction.
_FEW_SHARERS = 3
# How far one of an account's hours foretells its others. At this, a busy account counts as four independent posts.
_OWN_CORRELATION = 0.25
# A stint is a third of the collection's time.
_PERIODS = 24
_STINT_PERIODS = 8
# So that a few stray dates do not stretch that time.
_STRAY_SHARE = 0.005


@dataclass(frozen=True)
class Rhythms:
    """Each row of shares adds up to 1, or is 0."""

    # [nodes, 24]
    by_hour: np.ndarray
    # [nodes, days]
    by_day: sparse.csr_array
    # [nodes, periods]
    by_period: np.ndarray

    @property
    def days(self) -> np.ndarray:
        return np.diff(self.by_day.indptr)

    @property
    def weights(self) -> np.ndarray:
        """The number of independent posts that each account is worth."""
        return self.days / (1 + (self.days - 1) * _OWN_CORRELATION)


def rhythms_of(collection: Collection, reactions: pd.DataFrame) -> Rhythms:
    posts = collection.posts if "working_hours" in collection.acts else collection.posts[:0]
    is_public = (reactions["trace"] != "text") & (reactions["is_whole_delay"] | (reactions["holders"] > _FEW_SHARERS))
    is_prompt = posts.index.isin(reactions.loc[is_public & (reactions["delay"] < _PROMPT_SECONDS), "post"])
    posts = posts[~is_prompt & (resolution_of(posts["second"].to_numpy()) < DAY)]
    active = pd.DataFrame({"node": posts["node"], "hour": posts["second"] // HOUR}).drop_duplicates()
    nodes = active["node"].to_numpy()
    hours = active["hour"].to_numpy()
    parts = 1 / np.bincount(nodes)[nodes]

    def shares_by(columns: np.ndarray, width: int) -> sparse.csr_array:
        return sparse.csr_array((parts.astype(np.float32), (nodes, columns)), (collection.size, width))

    first, last = np.quantile(hours, [_STRAY_SHARE, 1 - _STRAY_SHARE]) if len(hours) else (0, 0)
    periods = np.clip((hours - first) * _PERIODS // (last - first + 1), 0, _PERIODS - 1).astype(int)
    days, distinct_days = pd.factorize(hours // 24)
    return Rhythms(
        by_hour=shares_by(hours % 24, 24).toarray(),
        by_day=shares_by(days, len(distinct_days)),
        by_period=shares_by(periods, _PERIODS).toarray(),
    )


def in_hours(by_hour: np.ndarray, length: int) -> np.ndarray:
    """[rows, 24]: the share within `length` hours from each hour on."""
    offsets = (np.arange(24)[:, None] - np.arange(24)) % 24
    return by_hour @ (offsets < length).astype(np.float32)


def in_stints(by_period: np.ndarray) -> np.ndarray:
    """[rows, stints]: the share within each stint."""
    offsets = np.arange(_PERIODS)[:, None] - np.arange(_PERIODS - _STINT_PERIODS + 1)
    return by_period @ ((offsets >= 0) & (offsets < _STINT_PERIODS)).astype(np.float32)
