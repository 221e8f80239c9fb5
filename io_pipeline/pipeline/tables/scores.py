"""The scores that users read, with cluster ids that last, and what changed since the scoring of earlier data."""

from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Cell, Facts, write_frame
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import CLUSTER_VIEWS
from io_pipeline.pipeline.declaration import BY_COLLECTION, Key, Read, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.cluster_facts import cluster_facts
from io_pipeline.pipeline.tables.dumps import posts, profiles
from io_pipeline.pipeline.tables.ranking import ranked_accounts
from io_pipeline.pipeline.tables.shares import account_activity
from io_pipeline.pipeline.tables.ties import account_ties
from io_pipeline.pipeline.tables.together import attach_memberships, collections

if TYPE_CHECKING:
    import pandas as pd


def _labelled(lake: Lake, key: Key) -> list[str]:
    return [name for name, campaign in lake.campaigns.items() if campaign.role != "unlabelled"]


@table(
    BY_COLLECTION,
    "scores",
    inputs=[
        ranked_accounts,
        account_ties,
        cluster_facts,
        posts,
        profiles,
        Read(account_activity, _labelled),
        Read(profiles, _labelled),
    ],
    campaigns=collections,
    uses_labels=True,
    is_view=True,
)
def account_scores(inputs: Inputs, target: Path) -> Facts:
    """One row per account of an unlabelled campaign: its rank, flag, cluster, reasons and verdict, and whether it is already known."""
    import pandas as pd

    from io_pipeline.scoring.review.history import SNAPSHOT, changes_between, lasting_ids

    [name] = inputs.names
    roles = {one: campaign.role for one, campaign in inputs.campaigns.items() if one != name}
    with inputs.connect() as database:
        schemas = {
            one: database.schema(one) for one in ("account_scores", "overt_clusters", "score_changes", *CLUSTER_VIEWS)
        }
        attach_memberships(inputs, database, list(roles))
        known = database.connection.table("memberships").df()
    nothing = schemas["account_scores"].empty_table().to_pandas()
    ranked = inputs.cell(ranked_accounts).read()
    known_as = known[["platform", "account_id"]].assign(known_as=known["campaign"].map(roles)).astype("str")
    scores = ranked.merge(known_as, how="left") if len(ranked) else nothing

    last = inputs.last_built()
    latest = last.read() if last else nothing
    highest_id = (
        last.facts.get("highest_cluster", int(latest["cluster"].fillna(0).to_numpy().max(initial=0))) if last else 0
    )
    ids = lasting_ids(scores, latest, highest_id)
    scores["cluster"] = scores["cluster"].map(ids).astype("Int64")
    # They are kept in this cell, so that no fact is ever shown under the id of another scoring's cluster.
    for part, rows in _about_clusters(inputs).items() if ids else ():
        write_frame(rows.assign(campaign=name, cluster=rows["cluster"].map(ids)), target.with_stem(part), schemas[part])

    data = fingerprint(inputs.version(posts), inputs.version(profiles, [name]))
    changes = pd.Series(dtype=int)
    if (baseline := _baseline(last, data)) is not None:
        write_frame(baseline[SNAPSHOT], target.with_stem("baseline"))
        changed = changes_between(scores, baseline).assign(campaign=name)
        write_frame(changed, target.with_stem("score_changes"), schemas["score_changes"])
        changes = changed["change"].value_counts().sort_index()
    return write_frame(scores, target, schemas["account_scores"]) | {
        "data": data,
        "highest_cluster": max([highest_id, *ids.values()]),
        "changes": None if baseline is None else changes.to_dict(),
    }


def _about_clusters(inputs: Inputs) -> dict[str, "pd.DataFrame"]:
    facts = {view: inputs.cell(cluster_facts).read(view) for view in CLUSTER_VIEWS}
    return facts | {"overt_clusters": inputs.cell(account_ties).read("overt_clusters")}


def _baseline(last: Cell | None, data: str) -> "pd.DataFrame | None":
    """The last scoring of other data. Scoring the same data again, after a verdict or a setting, keeps it."""
    if last and last.facts.get("data", data) != data:
        return last.read()
    return last.read("baseline") if last and last.path.with_stem("baseline").exists() else None
