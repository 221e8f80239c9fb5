"""Section III: how campaigns post, as tables and figures."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import ks_2samp

from io_pipeline.evaluation.plots import literal, panels
from io_pipeline.evaluation.results import Findings
from io_pipeline.lookups.clients import KNOWN, SCHEDULING, imitated, is_fake
from io_pipeline.studies.accounts.features import FEATURES, HOURS, language_code

_CLIENTS_DRAWN = 4


def campaign_shares(accounts: pd.DataFrame, use: pd.DataFrame) -> pd.DataFrame:
    def mean(rows: pd.DataFrame, values: pd.Series, weight: str) -> pd.Series:
        known = rows[weight].where(values.notna())
        return (values * known).groupby(rows["campaign"]).sum(min_count=1) / known.groupby(rows["campaign"]).sum()

    is_english = (accounts["language"] == language_code("en")).where(accounts["language"].notna()).astype(float)
    shares = {
        "accounts": accounts.groupby("campaign").size(),
        "scheduled_share": mean(use, use["client"].isin(SCHEDULING).astype(float), "posts"),
        "retweet_share": mean(accounts, accounts["retweet_fraction"], "tweet_count"),
        "english_share": is_english.groupby(accounts["campaign"]).mean(),
    }
    return pd.DataFrame(shares).rename_axis("campaign").reset_index()


def impersonated_clients(use: pd.DataFrame, io_campaigns: list[str]) -> pd.DataFrame:
    """Table II. `shown` writes each space as ␣."""
    is_io = use["campaign"].isin(io_campaigns)
    table = (
        use[is_io]
        .groupby("client")
        .agg(io_posts=("posts", "sum"), campaigns=("campaign", lambda names: ", ".join(sorted(set(names)))))
    )
    names = list(table.index)
    table = table.assign(
        imitates=list(map(imitated, names)),
        shown=[name.replace(" ", "␣") for name in names],
        is_fake=np.array(list(map(is_fake, names)), bool),
        control_posts=use[~is_io].groupby("client")["posts"].sum().reindex(names, fill_value=0),
    )
    return (
        table[table["imitates"].notna() | table["is_fake"]]
        .sort_values(["imitates", "io_posts"], ascending=[True, False])
        .reset_index()
    )


def shared_unusual_clients(use: pd.DataFrame, io_campaigns: list[str]) -> pd.DataFrame:
    """Posts by month through the clients, not known ones, that several IO campaigns used."""
    unusual = use[use["campaign"].isin(io_campaigns) & ~use["client"].isin(KNOWN)]
    shared = unusual[unusual.groupby("client")["campaign"].transform("nunique") > 1]
    return shared.groupby(["client", "campaign", "month"], as_index=False)["posts"].sum()


def ks_tests(accounts: pd.DataFrame, is_io: pd.Series) -> pd.DataFrame:
    """Table III, for every feature that is a quantity and that both classes have."""
    rows = []
    for name in (name for name in FEATURES if name not in HOURS and not name.endswith("language")):
        io, controls = accounts.loc[is_io, name].dropna(), accounts.loc[~is_io, name].dropna()
        if len(io) and len(controls):
            rows.append([name, io.mean(), controls.mean(), *map(float, ks_2samp(io, controls)[:2])])
    return pd.DataFrame(rows, columns=["feature", "io_mean", "control_mean", "ks", "p_value"])


def describe_campaigns(accounts: pd.DataFrame, use: pd.DataFrame, io_campaigns: list[str]) -> Findings:
    """`use` has the posts of each month, account and client."""
    is_io, shares = accounts["campaign"].isin(io_campaigns), campaign_shares(accounts, use)
    figure, axes = panels(3, 1, 5, 1.5 + 0.3 * len(shares))
    for panel, name in zip(axes, ("scheduled_share", "retweet_share", "english_share"), strict=True):
        panel.barh(list(map(literal, shares["campaign"])), shares[name])
        panel.set(xlabel=name.replace("_", " "), xlim=(0, 1))
    findings = Findings(
        tables={"campaign_shares": shares, "table_iii": ks_tests(accounts, is_io)},
        figures={"figures_1_and_6_shares": figure},
    )
    if use.empty:
        return findings
    counts = pd.crosstab(accounts["no_of_sources"], is_io.map({True: "io", False: "control"})).rename_axis(columns=None)
    shared = shared_unusual_clients(use, io_campaigns)
    findings.tables |= {
        "clients_per_account": counts.reset_index(),
        "table_ii": impersonated_clients(use, io_campaigns),
        "shared_unusual_clients": shared,
    }
    findings.figures["figure_3_clients_per_account"], (panel,) = panels()
    for name, column in counts.items():
        panel.step(column.index, column.cumsum() / column.sum(), where="post", marker=".", label=name)
    panel.set(xlabel="clients", ylabel="share of accounts with at most so many")
    panel.legend()
    if len(shared):
        findings.figures["figure_4_shared_clients"] = _timelines(shared)
    return findings


def _timelines(shared: pd.DataFrame) -> Figure:
    spread = shared.groupby("client").agg(campaigns=("campaign", "nunique"), posts=("posts", "sum"))
    clients = spread.nlargest(_CLIENTS_DRAWN, ["campaigns", "posts"]).index
    figure, axes = panels(1, len(clients), 9, 2.8)
    for panel, client in zip(axes, clients, strict=True):
        for campaign, rows in shared[shared["client"] == client].groupby("campaign"):
            panel.plot(pd.to_datetime(rows["month"]), rows["posts"], marker=".", label=literal(campaign))
        panel.set(title=literal(repr(client)), ylabel="posts")
        panel.legend(fontsize=7)
    return figure
