"""Bursts: one text that many accounts post within minutes. That is worth a look, and no evidence against any of them."""

import numpy as np
import pandas as pd

from io_pipeline.scoring.collection import HOUR, MINUTE, Collection, resolution_of
from io_pipeline.scoring.reactions import moments_of
from io_pipeline.scoring.repeats import MIN_COPIED_LETTERS

BURST_SECONDS = 10 * MINUTE
# More than one office, or one household's devices.
_MIN_ACCOUNTS = 25
# A text that is posted all day long has no burst.
_MIN_SHARE = 0.25


def find_bursts(collection: Collection) -> tuple[pd.DataFrame, pd.Series]:
    """Each text's largest burst, as started_at, seconds, accounts and the first post_key. And the size of each node's."""
    shares = collection.shares.get(
        "text", pd.DataFrame(columns=["node", "item", "post", "second", "holders"], dtype=int)
    )
    is_long = collection.posts["letters"].to_numpy()[shares["post"]] >= MIN_COPIED_LETTERS
    is_timed = resolution_of(shares["second"].to_numpy()) < HOUR
    shares = shares[is_long & is_timed & (shares["holders"] >= _MIN_ACCOUNTS)]
    shares = shares.assign(moment=moments_of(shares)).sort_values(["moment", "node"], ignore_index=True)
    moments = shares["moment"].to_numpy()
    shares["end"] = np.searchsorted(moments, moments + BURST_SECONDS, "right")
    shares["accounts"] = shares["end"] - shares.index
    starts = shares[shares["accounts"] >= np.maximum(_MIN_ACCOUNTS, _MIN_SHARE * shares["holders"])]
    starts = starts.sort_values("accounts", ascending=False, kind="stable").drop_duplicates("item")
    bursts = pd.DataFrame(
        {
            "started_at": pd.to_datetime(starts["second"], unit="s"),
            "seconds": moments[starts["end"] - 1] - starts["moment"],
            "accounts": starts["accounts"],
            "post_key": collection.posts["post_key"].to_numpy()[starts["post"]],
        }
    )
    sizes = np.zeros(collection.size, np.int64)
    for start in starts[::-1].itertuples():
        sizes[shares["node"].to_numpy()[start.Index : start.end]] = start.accounts
    return bursts, pd.Series(sizes)[sizes > 0]
