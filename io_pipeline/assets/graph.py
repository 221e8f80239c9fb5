"""The target `graph`, and the two long searches that reuse its graph and encodings."""

from collections.abc import Iterator
from contextlib import suppress

import dagster as dg

from io_pipeline.assets.coordination import co_url_histograms
from io_pipeline.assets.faults import explaining
from io_pipeline.assets.metadata import markdown_table
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.studies import study_asset
from io_pipeline.assets.tables import account_activity, domain_counts
from io_pipeline.errors import UserError
from io_pipeline.settings import Encoding
from io_pipeline.workflows.graph import GraphEncodingSearch, GraphStudy, GraphSweeps

# Its value is a target, a share and the number of shares.
SHARE_TAG = "io_pipeline/share"


@dg.asset(
    deps=[co_url_histograms, domain_counts, account_activity],
    group_name="graph",
    kinds={"duckdb"},
    output_required=False,
)
def study_graph(context: dg.AssetExecutionContext, lake: LakeResource) -> Iterator[dg.MaterializeResult]:
    """The censored graph of the study's accounts that pass the inclusion rules, with their domain counts."""
    from io_pipeline.coordination.inclusion import inclusion_table

    study = GraphStudy(lake)
    with explaining(context), study.noting_refusal():
        study.prepare()
        removals = inclusion_table(study.stored.candidates())
        yield dg.MaterializeResult(
            metadata={
                "accounts": len(study.graph),
                "edges": len(study.graph.edges),
                "removed_by_rule": markdown_table(list(removals.columns), removals.to_numpy().tolist()),
            }
        )


def _encoding_asset(encoding: Encoding, description: str) -> dg.AssetsDefinition:
    @dg.asset(
        name=f"{encoding}_encoding", description=description, deps=[study_graph], group_name="graph", kinds={"python"}
    )
    def encode(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
        if encoding not in lake.settings.graph.encodings:
            context.add_asset_metadata({"note": "Not in graph.encodings."})
            return
        study = GraphStudy(lake)
        with explaining(context):
            study.prepare()
            rows, columns = study.encode(encoding, study.graph.adjacency).shape
            context.add_asset_metadata({"dagster/row_count": rows, "dimensions": columns})

    return encode


encodings = [
    _encoding_asset("node2vec", "Each account's node2vec vector."),
    _encoding_asset("eigenmaps", "The Laplacian's leading non-trivial eigenvectors."),
    _encoding_asset("random_walk", "Each account's probability of returning to itself after 1 to k steps."),
    _encoding_asset("network", "Degree, clustering, betweenness, PageRank and HITS."),
]
graph_study = study_asset(
    "graph_study",
    GraphStudy,
    "Every model on tasks A and B, with integrated gradients and the paper's figures.",
    encodings,
)
censoring_sweeps = study_asset("censoring_sweeps", GraphSweeps, "Results as gamma_max and k_top vary.", encodings)
encoding_search = study_asset(
    "encoding_search",
    GraphEncodingSearch,
    "Table 2 with each model's encodings chosen on validation data.",
    encodings,
)


@dg.op
def fit_share(context: dg.OpExecutionContext, lake: LakeResource) -> None:
    target, share, shares = context.run.tags[SHARE_TAG].split()
    # The search itself runs next, and says what is wrong.
    with suppress(UserError):
        (GraphSweeps if target == GraphSweeps.target else GraphEncodingSearch)(lake).fit_share(int(share), int(shares))


@dg.job(description="One worker's share of the fits of a long search, which then finds them done.")
def graph_search_fits() -> None:
    fit_share()
