"""The graph of the study's accounts, and its encodings."""

from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.encodings.encode import encode, encoding_settings, structure_fingerprint
from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import Cell, Facts, write_frame
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import WHOLE, Table, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.coordination import attach_histograms, censored_edges, co_url_histograms
from io_pipeline.pipeline.tables.labels import both_classes
from io_pipeline.pipeline.tables.shares import account_activity, domain_counts
from io_pipeline.pipeline.tables.together import attach_memberships, attach_summed, together
from io_pipeline.settings import Encoding, InclusionSettings

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from scipy import sparse

    from io_pipeline.coordination.account_graph import AccountGraph
    from io_pipeline.studies.graph.tasks import Design

graph_campaigns = both_classes("graph.campaigns")
GRAPH_SOURCES = (domain_counts, co_url_histograms, censored_edges)


def write_graph(inputs: Inputs, campaigns: list[str], inclusion: InclusionSettings, target: Path) -> "pd.DataFrame":
    """Returns every account, with the rule that removed it if one did. Edges and domains go beside the target."""
    from io_pipeline.coordination.inclusion import first_failed_rule

    with inputs.connect() as database:
        attach_histograms(inputs, database, campaigns)
        database.attach("censored_edges", inputs.files(censored_edges, campaigns))
        attach_summed(inputs, database, account_activity, campaigns)
        attach_summed(inputs, database, domain_counts, campaigns)
        attach_memberships(inputs, database, campaigns)
        database.table("coordination/pair_totals")
        accounts = database.frame("graph/candidates", io_campaigns=inputs.with_role("io", campaigns))
        accounts["removed_by"] = first_failed_rule(accounts, inclusion)
        included = accounts[accounts["removed_by"] == ""]
        database.register("included", included.assign(node=range(len(included))))
        for part in ("edge_histograms", "account_domains", "campaign_histograms"):
            database.write(f"graph/{part}", target.with_stem(part))
    write_frame(accounts.drop(columns="code"), target)
    return accounts


def _included(candidates: "pd.DataFrame") -> "pd.DataFrame":
    included = candidates.loc[candidates["removed_by"] == "", ["platform", "account_id", "campaign"]]
    return included.reset_index(drop=True)


def load_graph(inputs: Inputs, cell: Cell) -> "AccountGraph":
    from io_pipeline.coordination.account_graph import AccountGraph

    bins = inputs.settings.coordination.bins
    return AccountGraph.from_rows(
        _included(cell.read()), cell.read("edge_histograms"), cell.read("account_domains"), bins
    )


def design_of(inputs: Inputs, candidates: "pd.DataFrame") -> "Design":
    """Who can be trained and tested on. Raises CannotRun where the inclusion rules leave too few."""
    from io_pipeline.coordination.inclusion import describe_removals
    from io_pipeline.studies.graph.tasks import plan_design

    def explain(names: list[str]) -> str:
        accounts = candidates[candidates["campaign"].isin(names)]
        counts = f"Of {len(accounts):,} accounts in {' and '.join(names)}, {len(_included(accounts)):,} are included"
        removals = describe_removals(accounts, inputs.settings.inclusion)
        return f"{counts}: {removals}" if removals else counts

    campaigns = list(inputs.campaigns.values())
    return plan_design(_included(candidates), campaigns, inputs.settings.graph.min_accounts, explain)


@table(
    WHOLE,
    "graph",
    inputs=together(*GRAPH_SOURCES),
    settings=["inclusion", "graph.campaigns", "graph.min_accounts"],
    campaigns=graph_campaigns,
    uses_labels=True,
)
def study_graph(inputs: Inputs, target: Path) -> Facts:
    """One row per labelled account, with whether it is active enough to study. Those that are, and their edges, make the graph."""
    from io_pipeline.coordination.inclusion import inclusion_table

    candidates = write_graph(inputs, inputs.names, inputs.settings.inclusion, target)
    # A study that cannot run says so before its encodings are computed.
    design = design_of(inputs, candidates)
    removals = inclusion_table(candidates)
    by_rule = {"columns": list(removals.columns), "rows": removals.to_numpy().tolist()}
    return {"rows": len(candidates), "shown": {"included": len(design.accounts), "removed by each rule": by_rule}}


def _write_encoding(inputs: Inputs, name: Encoding, adjacency: "sparse.csr_array", target: Path) -> Facts:
    import pandas as pd

    values = encode(name, adjacency, inputs.settings.encodings)
    columns = [f"{name}_{number + 1}" for number in range(values.shape[1])]
    return write_frame(pd.DataFrame(values, columns=columns), target)


def kept_encoding(inputs: Inputs, name: Encoding, adjacency: "sparse.csr_array", campaigns: list[str]) -> "np.ndarray":
    """Of a graph other than the study's whole one. Rows follow the adjacency matrix."""
    own = {setting.partition(".")[2] for setting in encoding_settings(name)}
    step = [name, inputs.settings.encodings.model_dump(include=own), structure_fingerprint(adjacency)]
    memo = inputs.memo(step, lambda target: _write_encoding(inputs, name, adjacency, target), campaigns)
    return memo.read().to_numpy()


def _encoding_table(name: Encoding, description: str) -> Table:
    def build(inputs: Inputs, target: Path) -> Facts:
        return _write_encoding(inputs, name, load_graph(inputs, inputs.cell(study_graph)).adjacency, target)

    def campaigns(lake: Lake) -> list[str]:
        if name not in lake.settings.graph.encodings:
            raise CannotRun("it is not in graph.encodings.")
        return graph_campaigns(lake)

    settings = ["coordination.bins", *encoding_settings(name)]
    return Table(f"{name}_encoding", description, build, WHOLE, "graph", [study_graph], settings, campaigns)


ENCODINGS: dict[Encoding, Table] = {
    "node2vec": _encoding_table(
        "node2vec", "A vector for each account, close for those that random walks visit together."
    ),
    "eigenmaps": _encoding_table(
        "eigenmaps", "Coordinates for each account, close for those in one part of the graph."
    ),
    "random_walk": _encoding_table(
        "random_walk", "The chance that a random walk is back at each account after 1, 2, ... steps."
    ),
    "network": _encoding_table(
        "network", "How central each account is: degree, clustering, betweenness, PageRank and HITS."
    ),
}
