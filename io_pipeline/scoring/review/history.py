"""Cluster ids that follow a group from one scoring to the next, and what changed between the two."""

import numpy as np
import pandas as pd

from io_pipeline.scoring.labelled.cohort import KEYS

SNAPSHOT = [*KEYS, "flagged", "cluster"]


def _overlaps(now: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """cluster, earlier and accounts, the largest first."""
    both = now[[*KEYS, "cluster"]].merge(before[[*KEYS, "cluster"]].rename(columns={"cluster": "earlier"})).dropna()
    counts = both.groupby(["cluster", "earlier"]).size().reset_index(name="accounts")
    return counts.sort_values("accounts", ascending=False, kind="stable")


def lasting_ids(now: pd.DataFrame, before: pd.DataFrame, highest_id: int) -> dict[int, int]:
    """For each cluster: the id of the earlier one with which it has most accounts in common, or else one never used.

    Where a cluster has split, its largest part keeps the id.
    """
    ids: dict[int, int] = {}
    taken = set()
    for overlap in _overlaps(now, before).itertuples():
        if overlap.cluster not in ids and overlap.earlier not in taken:
            ids[int(overlap.cluster)] = int(overlap.earlier)
            taken.add(overlap.earlier)
    new = sorted(set(map(int, now["cluster"].dropna())) - set(ids))
    return ids | {cluster: highest_id + place for place, cluster in enumerate(new, 1)}


def changes_between(now: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """platform, account_id, change, cluster and previous_cluster. A changed flag is told before a changed cluster."""
    renamed = before[SNAPSHOT].rename(columns={"flagged": "was_flagged", "cluster": "previous_cluster"})
    both = now[SNAPSHOT].merge(renamed, how="outer").astype({"cluster": "Int64", "previous_cluster": "Int64"})
    is_flagged = both["flagged"].eq(True)
    was_flagged = both["was_flagged"].eq(True)
    has_moved = both["cluster"].fillna(0) != both["previous_cluster"].fillna(0)
    is_dissolved = both["previous_cluster"].notna() & ~both["previous_cluster"].isin(now["cluster"].dropna())
    conditions = {
        "newly flagged": is_flagged & ~was_flagged,
        "no longer flagged": was_flagged & ~is_flagged,
        "left": has_moved & both["cluster"].isna(),
        "merged": has_moved & is_dissolved,
        "joined": has_moved,
    }
    both["change"] = np.select([one.to_numpy(bool) for one in conditions.values()], list(conditions), "")
    return both.loc[both["change"] != "", [*KEYS, "change", "cluster", "previous_cluster"]]
