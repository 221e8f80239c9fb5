"""The report's pictures."""

from math import ceil

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import literal, panels
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.tables.coordination import counts_led_by
from io_pipeline.report.exports import tie_network

CLUSTERS_SHOWN = 12
_NODES_PER_CLUSTER = 60
_CAMPAIGNS_DRAWN = 8


def interarrival_plot(lake: Lake) -> Figure | None:
    led = counts_led_by(lake.cells("co_url_histograms", "month=*"))
    counts = {name: np.array(led.get(name, [])) for name in lake.campaigns}
    roles = list(dict.fromkeys(lake.campaigns[name].role for name in counts if counts[name].any()))
    if not roles:
        return None
    figure, axes = panels(len(roles), 1, 4.2, 3.2)
    for panel, role in zip(axes, roles, strict=True):
        names = [name for name in counts if lake.campaigns[name].role == role and counts[name].any()]
        for name in sorted(names, key=lambda name: -counts[name].sum())[:_CAMPAIGNS_DRAWN]:
            panel.stairs(
                counts[name] / counts[name].sum(), range(len(counts[name]) + 1), baseline=None, label=literal(name)
            )
        panel.set(title=role, xlabel="minutes between two shares of a link", ylabel="share of co-URLs", yscale="log")
        panel.sharey(axes[0])
        panel.legend(fontsize=7)
    return figure


def network_picture(scores: pd.DataFrame, ties: pd.DataFrame, leading: list[tuple[str, int]]) -> Figure | None:
    """The leading clusters of each campaign side by side, each with its highest-ranked accounts."""
    is_drawn = pd.MultiIndex.from_frame(scores[["campaign", "cluster"]]).isin(leading)
    drawn = scores[is_drawn].groupby(["campaign", "cluster"]).head(_NODES_PER_CLUSTER)
    if drawn.empty:
        return None
    near = ties[ties["account_a"].isin(drawn["account_id"]) & ties["account_b"].isin(drawn["account_id"])]
    graph, clusters = tie_network(scores, near), drawn.groupby(["campaign", "cluster"])
    graph.add_nodes_from(drawn.index)
    graph, columns = graph.subgraph(drawn.index), min(len(clusters), 6)
    places: dict[int, np.ndarray] = {}
    figure, (axes,) = panels(width=max(4, 2 * columns), height=0.5 + 2 * ceil(len(clusters) / columns))
    for number, ((campaign, cluster), members) in enumerate(clusters):
        centre = np.array([number % columns, -(number // columns)]) * 2.8
        places |= nx.spring_layout(graph.subgraph(members.index), weight=None, center=centre, seed=0)
        title = f"{campaign}\n" * (drawn["campaign"].nunique() > 1) + f"cluster {cluster}"
        axes.text(centre[0], centre[1] + 1.2, literal(title), ha="center", fontsize=9)
    nx.draw_networkx_edges(graph, places, ax=axes, alpha=0.2)
    nx.draw_networkx_nodes(
        graph, places, list(drawn.index), 36, list(np.where(drawn["flagged"], "#b3261e", "#7d8a99")), ax=axes
    )
    axes.set(aspect="equal")
    axes.margins(0.04, 0.12)
    axes.set_axis_off()
    return figure
