"""Scores as CSV, and the network of ties as GraphML."""

import re
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
from duckdb import ConstantExpression, StarExpression

from io_pipeline.lake.database import sql_text
from io_pipeline.lake.files import replacing
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.spreadsheets import without_formulas
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.catalog import STUDIES
from io_pipeline.pipeline.versions import study_cell
from io_pipeline.settings import describe_overrides

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _tie_network(scores: pd.DataFrame, ties: pd.DataFrame) -> nx.Graph:
    """The accounts that are flagged or have a tie. A node is a row number of `scores`."""
    rows = pd.MultiIndex.from_frame(scores[["campaign", "platform", "account_id"]])
    first, second = (
        rows.get_indexer(pd.MultiIndex.from_frame(ties[["campaign", f"platform_{end}", f"account_{end}"]]))
        for end in "ab"
    )
    graph = nx.Graph()
    graph.add_nodes_from(sorted({*first.tolist(), *second.tolist(), *scores.index[scores["flagged"]]}))
    details = ties[["strength", "co_shares", "within_seconds", "expected"]].rename(columns={"strength": "weight"})
    graph.add_edges_from(zip(first.tolist(), second.tolist(), details.to_dict("records"), strict=True))
    return graph


def _for_xml(value: Any) -> Any:
    return _NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value


def write_exports(lake: Lake) -> list[Path]:
    paths = [lake.home.reports / "scores.csv", lake.home.reports / "network.graphml"]
    made_with = describe_overrides(study_cell(lake, STUDIES["scores"]).facts.get("overrides", {}))
    with open_views(lake) as database:
        scores = database.frame("report/scores")
        if scores.empty:
            # Earlier exports would name accounts that are no longer scored.
            for path in paths:
                path.unlink(missing_ok=True)
            return []
        with replacing(paths[0]) as temporary:
            rows = database.connection.sql(sql_text("report/scores")).project(
                "* replace (array_to_string(reasons, ' ') as reasons)"
            )
            if made_with:
                rows = rows.project(StarExpression(), ConstantExpression(made_with).alias("made_with"))
            without_formulas(rows).write_csv(str(temporary), header=True)
        graph = _tie_network(scores, database.frame("report/ties"))
    graph.graph.update({"made_with": made_with} if made_with else {})
    shown = scores.loc[list(graph), ["campaign", "platform", "account_id", "score", "flagged", "cluster", "posts"]]
    shown["label"] = scores.loc[list(graph), "account_name"].fillna(shown["account_id"])
    for node, values in shown.to_dict("index").items():
        graph.nodes[node].update({key: _for_xml(value) for key, value in values.items() if pd.notna(value)})
    with replacing(paths[1]) as temporary, temporary.open("wb") as file:
        nx.write_graphml_xml(graph, file, named_key_ids=True)
    return paths
