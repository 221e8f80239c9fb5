"""Which of a collection's accounts act together, found with no labels."""

from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.pipeline.declaration import BY_COLLECTION, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.together import collections
from io_pipeline.pipeline.tables.traces import account_traces, load_collection

if TYPE_CHECKING:
    import pandas as pd


def _named(ties: "pd.DataFrame", nodes: "pd.DataFrame", campaign: str) -> "pd.DataFrame":
    ties = ties.assign(campaign=campaign)
    for side, end in (("a", "node"), ("b", "other")):
        ties[f"platform_{side}"] = nodes["platform"].to_numpy()[ties[end]]
        ties[f"account_{side}"] = nodes["account_id"].to_numpy()[ties[end]]
    return ties


@table(
    BY_COLLECTION, "scores", inputs=[account_traces], settings=["scores.false_discovery_rate"], campaigns=collections
)
def account_ties(inputs: Inputs, target: Path) -> Facts:
    """One row per pair of a collection's accounts that act together far more than independent people do."""
    import pandas as pd

    from io_pipeline.scoring.blind_spots import blind_spots
    from io_pipeline.scoring.coordination import judge

    [name] = inputs.names
    with inputs.connect() as database:
        schemas = {one: database.schema(one) for one in ("account_ties", "told_ties", "overt_clusters", "burst_cells")}
    traces = inputs.cell(account_traces)
    if not traces.facts["accounts"]:
        return write_frame(schemas["account_ties"].empty_table().to_pandas(), target, schemas["account_ties"])
    collection = load_collection(traces)
    found = judge(collection, inputs.settings.scores.false_discovery_rate)

    nodes = collection.accounts[["platform", "account_id", "account_name", "posts"]]
    write_frame(pd.concat([nodes, found.accounts], axis=1), target.with_stem("accounts"))
    write_frame(found.overt.assign(campaign=name), target.with_stem("overt_clusters"), schemas["overt_clusters"])
    write_frame(found.bursts.assign(campaign=name), target.with_stem("burst_cells"), schemas["burst_cells"])
    write_frame(found.grounds, target.with_stem("grounds"))
    write_frame(_named(found.told_ties, nodes, name), target.with_stem("told_ties"), schemas["told_ties"])
    notes = [f"{name}: {note}" for note in found.notes]
    unseen = [f"{name}: nobody is flagged. These would have gone unseen: {'; '.join(blind_spots(collection))}."]
    return {
        **write_frame(_named(found.ties, nodes, name), target, schemas["account_ties"]),
        "notes": notes,
        "unseen": unseen,
    }
