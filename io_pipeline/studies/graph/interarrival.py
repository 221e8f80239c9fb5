"""Figure 4 and appendix A: how campaigns share links with each other, and how fast."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import heat_map, literal, panels

_DISTANCES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean_absolute": lambda gaps: np.abs(gaps).mean(axis=-1),
    "kolmogorov_smirnov": lambda gaps: np.abs(gaps).max(axis=-1),
    "mean_squared": lambda gaps: (gaps**2).mean(axis=-1),
}


def co_url_matrix(histograms: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    """Co-URLs from each campaign to each, divided by the accounts of both."""
    counts = histograms.groupby(["lead_campaign", "lag_campaign"])["n"].sum().unstack()
    counts = counts.reindex(index=sizes.index, columns=sizes.index).fillna(0)
    return (counts / np.outer(sizes, sizes)).rename_axis(index="leading", columns="lagging")


def within_campaign_counts(histograms: pd.DataFrame, bins: int) -> pd.DataFrame:
    """[bins, campaigns], for the campaigns whose accounts have co-URLs with each other."""
    within = histograms[histograms["lead_campaign"] == histograms["lag_campaign"]]
    counts = within.pivot(index="tau", columns="lead_campaign", values="n")
    return counts.reindex(pd.RangeIndex(1, bins + 1, name="tau")).fillna(0).astype("int64").rename_axis(columns=None)


def cdf_distances(cdfs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    gaps = cdfs.to_numpy().T[:, None] - cdfs.to_numpy().T[None]
    return {name: pd.DataFrame(distance(gaps), cdfs.columns, cdfs.columns) for name, distance in _DISTANCES.items()}


def interarrival_analysis(
    histograms: pd.DataFrame, sizes: pd.Series, bins: int, later_releases: list[str]
) -> tuple[dict[str, pd.DataFrame], dict[str, Figure]]:
    matrices = {
        "all": co_url_matrix(histograms, sizes),
        "bin_1": co_url_matrix(histograms[histograms["tau"] == 1], sizes),
    }
    counts = within_campaign_counts(histograms, bins)
    cdfs = counts.cumsum() / counts.sum()
    distances = cdf_distances(cdfs)

    figure, axes = panels(2, 3, 6.5, 4.8)
    heat_map(axes[0], matrices["all"], "(a) Co-URLs per pair of accounts")
    heat_map(axes[1], matrices["bin_1"], "(b) The same, within one minute")
    for place, (title, table) in enumerate(
        {
            "(c) Co-URLs within first releases and controls": counts.drop(columns=later_releases, errors="ignore"),
            "(d) Co-URLs within later releases": counts.filter(items=later_releases),
            "(e) Cumulative share": cdfs,
        }.items(),
        2,
    ):
        for name, series in table.items():
            axes[place].step(
                series.index, series, where="mid", label=literal(name), color=f"C{counts.columns.get_loc(name)}"
            )
        axes[place].set(title=title, xlabel="interarrival time (minutes)")
        if len(table.columns):
            axes[place].set_yscale("linear" if table is cdfs else "log")
            axes[place].legend(fontsize=8)
    appendix, appendix_axes = panels(2, 1, 6.5, 4.8)
    if len(cdfs.columns):
        heat_map(axes[5], distances["mean_absolute"], "(f) Mean absolute distance between CDFs")
        heat_map(appendix_axes[0], distances["kolmogorov_smirnov"], "Kolmogorov-Smirnov distance")
        heat_map(appendix_axes[1], distances["mean_squared"], "Mean squared distance")
    tables = {
        **{f"co_url_matrix_{name}": matrix.rename_axis(columns=None) for name, matrix in matrices.items()},
        "interarrival_counts": counts,
        "interarrival_cdfs": cdfs,
        **{f"cdf_distance_{name}": table.rename_axis(index="campaign") for name, table in distances.items()},
    }
    # A campaign may be called anything, the name of the index included, but no name has brackets.
    flat = {name: table.rename_axis(index=f"({table.index.name})").reset_index() for name, table in tables.items()}
    return flat, {"figure_4_co_urls": figure, "appendix_a_cdf_distances": appendix}
