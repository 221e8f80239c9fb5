"""The summary of the scores, and each collection's model, in MLflow."""

from typing import TYPE_CHECKING, Any

from io_pipeline.pipeline.declaration import study
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.labelled_scores import labelled_scores
from io_pipeline.pipeline.tables.labels import with_audit
from io_pipeline.pipeline.tables.ranking import BY_COORDINATION, FUSED, ranked_accounts
from io_pipeline.pipeline.tables.scores import account_scores
from io_pipeline.pipeline.tables.teachers import LABELLED_MODEL, VERDICT_MODEL
from io_pipeline.pipeline.tables.together import collections
from io_pipeline.pipeline.tables.traces import paired_shares

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.evaluation.results import Findings
    from io_pipeline.tracking.runs import Recorder

CAUTION = "A score is a lead for review, not proof."
NOT_ATTRIBUTION = "Without labels, a score measures coordination, not attribution: it says nothing of who acts, or why."
BY_CHANCE = (
    "“By chance” counts the flags to expect on independent accounts or, for a fused score, on accounts like the controls. "
    "It leaves out those that act together for innocent reasons, such as feed bots, and says nothing of who was missed."
)
_SUMMARY = ["collection", "platform", "method", "accounts", "marked", "flagged", "by chance", "withheld", "clusters"]


@study(
    "scores",
    inputs=[account_scores, ranked_accounts, labelled_scores, paired_shares],
    settings=["scores.false_positive_rate", "scores.false_discovery_rate"],
    campaigns=collections,
)
def scores_study(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """How many accounts of each collection are flagged and, with labels, how well each signal does on held-out accounts."""
    import pandas as pd

    from io_pipeline.evaluation.leakage import Leak
    from io_pipeline.evaluation.results import Findings, Trial

    labelled = [cell.facts for cell in inputs.cells(labelled_scores)]
    recorder.record(Trial(**fields) for facts in labelled for fields in facts["trials"])
    rows = [row for cell in inputs.cells(account_scores) for row in _summary_rows(inputs, cell.read())]
    summary = pd.DataFrame(rows, columns=_SUMMARY)
    rankings = [cell.facts for cell in inputs.cells(ranked_accounts)]
    notes = [note for facts in [*labelled, *rankings] for note in facts["notes"]]
    notes.append(BY_CHANCE)
    if BY_COORDINATION in set(summary["method"]):
        notes.append(NOT_ATTRIBUTION)
    notes.append(f"{CAUTION} See io-pipeline report, and io-pipeline explain ACCOUNT.")
    facts = {
        "fairness": " ".join(dict.fromkeys(finding for facts in labelled for finding in facts["fairness"])),
        "models": {name: place for name in inputs.names if (place := _log_model(inputs, recorder, name))},
    }
    leaks = [Leak(**fields) for facts in labelled for fields in facts["leaks"]]
    findings = Findings(tables={"flags": summary}, summary=summary, notes=list(dict.fromkeys(notes)), facts=facts)
    return with_audit(findings, list(dict.fromkeys(leaks)))


def _log_model(inputs: Inputs, recorder: "Recorder", name: str) -> str | None:
    """Returns its run, if anything was learned."""
    labelled = inputs.cell(labelled_scores, [name])
    ranked = inputs.cell(ranked_accounts, [name])
    files = [labelled.path.with_name(LABELLED_MODEL), ranked.path.with_name(VERDICT_MODEL)]
    files = [file for file in files if file.exists()]
    card = {"labelled": labelled.facts["cards"], "likeness_learned_from": ranked.facts.get("learned_from", [])}
    return recorder.log_scorer(name, files, card) if files and recorder.logs_models else None


def _summary_rows(inputs: Inputs, scores: "pd.DataFrame") -> list[list[Any]]:
    """Marked accounts count only as marked."""
    settings = inputs.settings.scores
    rows = []
    for (name, platform, method), part in scores.groupby(["campaign", "platform", "method"]):
        unmarked = part[part["verdict"].isna()]
        flagged = unmarked["flagged"].sum()
        withheld = unmarked["withheld"].notna().sum()
        if method == FUSED:
            by_chance = settings.false_positive_rate * (len(unmarked) - withheld)
        else:
            by_chance = settings.false_discovery_rate * flagged
        counts = [
            len(part),
            len(part) - len(unmarked),
            flagged,
            f"{by_chance:.1f}",
            withheld,
            part["cluster"].nunique(),
        ]
        rows.append([name, platform, method, *counts])
    return rows
