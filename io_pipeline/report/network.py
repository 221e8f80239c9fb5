"""A cluster as dots and lines."""

import networkx as nx

from io_pipeline.report.briefs import LEADING_MEMBERS, Brief, Member

# Coordinates are whole numbers up to this.
_SIDE = 1000


def _drawn(brief: Brief) -> nx.Graph:
    """The accounts of its closest pairs, and then its leading ones as far as there is room."""
    graph = nx.Graph()
    for (first, second), count in brief.pairs().items():
        if len({*graph, first, second}) <= LEADING_MEMBERS:
            graph.add_edge(first, second, count=count)
    for member in brief.cluster["leading_members"]:
        if len(graph) < LEADING_MEMBERS:
            graph.add_node((member["platform"], member["account_id"]))
    return graph


def layout(brief: Brief) -> tuple[list[tuple[Member, int, int]], list[list[int]]]:
    """Each dot's account, x and y. Each line's two dots, by number, and the posts that they have in common."""
    graph = _drawn(brief)
    numbered = nx.convert_node_labels_to_integers(graph)
    # Lines that are not drawn hold the parts together, which would otherwise fly to the corners.
    pulls = nx.complete_graph(len(graph))
    nx.set_edge_attributes(pulls, 0.02, "weight")
    pulls.add_edges_from(numbered.edges, weight=1)
    places = nx.spring_layout(pulls, scale=_SIDE / 2, center=(_SIDE / 2, _SIDE / 2), seed=0)
    dots = [(member, round(places[number][0]), round(places[number][1])) for number, member in enumerate(graph)]
    return dots, [list(edge) for edge in numbered.edges(data="count")]
