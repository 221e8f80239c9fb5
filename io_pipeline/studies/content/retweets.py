"""Figure 3: an operation's retweet network, with Louvain communities and PageRank."""

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import literal, panels

_NODES_DRAWN, _NODES_NAMED = 300, 8


def retweet_networks(retweets: pd.DataFrame) -> tuple[pd.DataFrame, Figure]:
    """From (operation, source, target, reposts) rows. Rank flows to the account that was reposted."""
    figure, axes = panels(min(retweets["operation"].nunique(), 3), -(-retweets["operation"].nunique() // 3), 6, 6)
    tables = []
    for panel, (operation, rows) in zip(axes, retweets.groupby("operation"), strict=False):
        edges = rows.groupby(["source", "target"], as_index=False).agg(weight=("reposts", "sum"))
        graph = nx.from_pandas_edgelist(edges, edge_attr="weight", create_using=nx.DiGraph)
        # Numbered, because sets of names come out in a different order in every process.
        names, graph = list(graph), nx.convert_node_labels_to_integers(graph)
        communities = sorted(
            nx.community.louvain_communities(graph, seed=0), key=lambda nodes: (-len(nodes), min(nodes))
        )
        community = {node: number for number, nodes in enumerate(communities, 1) for node in nodes}
        nodes = pd.DataFrame({"community": community, "pagerank": nx.pagerank(graph, max_iter=1000)}).sort_index()
        nodes = nodes.assign(account=names, operation=operation).sort_values("pagerank", ascending=False, kind="stable")
        tables.append(nodes[["operation", "account", "community", "pagerank"]])

        busiest = sorted(graph, key=lambda node: -graph.degree(node, "weight"))[:_NODES_DRAWN]
        drawn, core = nodes[nodes.index.isin(busiest)], nx.Graph(graph.subgraph(busiest))
        places = nx.spring_layout(core, seed=0, weight=None)
        nx.draw_networkx_edges(core, places, ax=panel, alpha=0.1)
        sizes, colours = (
            10 + 400 * drawn["pagerank"] / drawn["pagerank"].max(),
            [f"C{n % 10}" for n in drawn["community"]],
        )
        nx.draw_networkx_nodes(core, places, list(drawn.index), sizes.to_numpy(), colours, ax=panel)
        for node, name in drawn["account"].head(_NODES_NAMED).items():
            panel.annotate(literal(name[:16]), places[node], fontsize=7)
        panel.set_title(literal(operation))
    for panel in axes:
        panel.set_axis_off()
    return pd.concat(tables, ignore_index=True), figure
