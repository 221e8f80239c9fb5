"""Tables that describe the data: appendix E's domains, and section 4.1's candidates for a baseline."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.studies.graph.censoring import UNCOMMON, DomainCensor

_DOMAINS_LISTED = 50
_FOLLOWER_BANDS = {"up to 100": 100, "101 to 1,000": 1_000, "1,001 to 10,000": 10_000, "over 10,000": np.inf}
_CONTROLS_PER_BAND = 500


def domain_lists(graph: AccountGraph, censor: DomainCensor) -> pd.DataFrame:
    """Each campaign's leading kept and censored domains, by count and by TF-IDF with accounts as documents."""
    censored = np.flatnonzero(~pd.Index(graph.domains).isin(censor.kept + censor.pooled))
    frames = []
    for status, counts, names in [
        ("kept", censor.transform(graph.domain_counts, graph.domains), np.array(censor.names, object)),
        ("censored", graph.domain_counts[:, censored], graph.domains[censored]),
    ]:
        if not len(names):
            continue
        # The pool is no domain, and would outweigh those that are.
        weights = TfidfTransformer().fit_transform(counts.multiply(names != UNCOMMON).tocsr())
        for campaign, rows in graph.accounts.groupby("campaign").indices.items():
            for ranking, matrix in {"count": counts, "tf_idf": weights}.items():
                totals = np.asarray(matrix[rows].sum(axis=0), float).ravel()
                top = np.argsort(-totals, kind="stable")[: min(_DOMAINS_LISTED, np.count_nonzero(totals))]
                columns = {"rank": np.arange(1, len(top) + 1), "domain": names[top], "value": totals[top]}
                frames.append(pd.DataFrame({"campaign": campaign, "status": status, "ranking": ranking, **columns}))
    return pd.concat(frames, ignore_index=True).astype({"domain": "str"})


def interacting_controls(controls: pd.DataFrame) -> pd.DataFrame:
    """In each band of followers, the controls with the most co-URLs with IO accounts, included or not."""
    rows = controls[controls["io_co_urls"] > 0]
    bands = pd.cut(
        rows["follower_count"].astype(float), [-np.inf, *_FOLLOWER_BANDS.values()], labels=list(_FOLLOWER_BANDS)
    )
    rows = rows.assign(follower_band=bands.cat.add_categories("unknown").fillna("unknown"))
    rows = rows.sort_values(["follower_band", "io_co_urls", "account_id"], ascending=[True, False, True])
    columns = ["follower_band", "campaign", "platform", "account_id", "follower_count", "io_co_urls", "co_urls"]
    return rows.groupby("follower_band").head(_CONTROLS_PER_BAND)[columns].astype({"follower_band": "str"})
