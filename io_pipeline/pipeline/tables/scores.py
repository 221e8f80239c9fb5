"""The scores that users read, and their summary in MLflow."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import BY_COLLECTION, Key, Read, study, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import profiles
from io_pipeline.pipeline.tables.labels import with_audit
from io_pipeline.pipeline.tables.ranking import BY_COORDINATION, FUSED, ranked_accounts
from io_pipeline.pipeline.tables.shares import account_activity
from io_pipeline.pipeline.tables.together import attach_memberships
from io_pipeline.pipeline.tables.traces import collections, paired_shares

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.evaluation.results import Findings
    from io_pipeline.tracking.runs import Recorder

CAUTION = "A score is a lead for review, not proof."
NOT_ATTRIBUTION = "Without labels, a score measures coordination, not attribution: it says nothing of who acts, or why."
_SUMMARY = ["collection", "platform", "method", "accounts", "flagged", "by chance", "withheld", "clusters"]


def _labelled(lake: Lake, key: Key) -> list[str]:
    return [name for name, campaign in lake.campaigns.items() if campaign.role != "unlabelled"]


@table(
    BY_COLLECTION,
    "scores",
    inputs=[ranked_accounts, Read(account_activity, _labelled), Read(profiles, _labelled)],
    campaigns=collections,
    uses_labels=True,
    is_view=True,
)
def account_scores(inputs: Inputs, target: Path) -> Facts:
    """One row per account of an unlabelled campaign: its rank, flag, cluster and reasons, and whether it is already known."""
    ranked = inputs.cell(ranked_accounts).read()
    roles = {name: campaign.role for name, campaign in inputs.campaigns.items() if name not in inputs.names}
    with inputs.connect() as database:
        schema = database.schema("account_scores")
        attach_memberships(inputs, database, list(roles))
        known = database.connection.table("memberships").df()
    if ranked.empty:
        return write_frame(schema.empty_table().to_pandas(), target, schema)
    known_as = known[["platform", "account_id"]].assign(known_as=known["campaign"].map(roles)).astype("str")
    return write_frame(ranked.merge(known_as, how="left"), target, schema)


@study(
    "scores",
    inputs=[account_scores, ranked_accounts, paired_shares],
    settings=["scores.false_positive_rate", "scores.false_discovery_rate"],
    campaigns=collections,
)
def scores_study(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """How many accounts of each collection are flagged and, with labels, how well each signal does on held-out accounts."""
    import pandas as pd

    from io_pipeline.evaluation.leakage import Leak
    from io_pipeline.evaluation.results import Findings, Trial

    rankings = [cell.facts for cell in inputs.cells(ranked_accounts)]
    recorder.record(Trial(**fields) for facts in rankings for fields in facts["trials"])
    rows = [row for cell in inputs.cells(account_scores) for row in _summary_rows(inputs, cell.read())]
    summary = pd.DataFrame(rows, columns=_SUMMARY)
    notes = [note for facts in rankings for note in facts["notes"]]
    if BY_COORDINATION in set(summary["method"]):
        notes.append(NOT_ATTRIBUTION)
    notes.append(f"{CAUTION} See io-pipeline report, and io-pipeline explain ACCOUNT.")
    leaks = [Leak(**fields) for facts in rankings for fields in facts["leaks"]]
    findings = Findings(tables={"flags": summary}, summary=summary, notes=list(dict.fromkeys(notes)))
    return with_audit(findings, list(dict.fromkeys(leaks)))


def _summary_rows(inputs: Inputs, scores: "pd.DataFrame") -> list[list[Any]]:
    settings = inputs.settings.scores
    rows = []
    for (name, platform, method), part in scores.groupby(["campaign", "platform", "method"]):
        flagged = part["flagged"].sum()
        judged = part["withheld"].isna().sum()
        by_chance = (
            settings.false_positive_rate * judged if method == FUSED else settings.false_discovery_rate * flagged
        )
        rows.append(
            [
                name,
                platform,
                method,
                len(part),
                flagged,
                f"{by_chance:.1f}",
                len(part) - judged,
                part["cluster"].nunique(),
            ]
        )
    return rows
