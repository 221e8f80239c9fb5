"""The report's first screen: for each collection, what was found, how sure that is, and what changed."""

from typing import Any

import pandas as pd

from io_pipeline.lake.cells import Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.tables.ranking import FUSED
from io_pipeline.report.briefs import Brief
from io_pipeline.report.phrases import about, counted, listed

_NOT_COUNTED = (
    "That counts only accounts that act independently, and not those that act together for innocent reasons, "
    "such as feed bots or volunteers."
)


def what_was_found(scores: pd.DataFrame, all_briefs: list[Brief]) -> str:
    """`scores` are those of one collection."""
    briefs = [brief for brief in all_briefs if brief.cluster["campaign"] == scores["campaign"].iloc[0]]
    flagged = scores[scores["flagged"]]
    if flagged.empty:
        sentences = [f"None of its {counted(len(scores), 'account')} is flagged."]
    else:
        sentences = [f"Of its {counted(len(scores), 'account')}, {counted(len(flagged), 'is flagged', 'are flagged')}."]
    if briefs:
        members = sum(brief.cluster["accounts"] for brief in briefs)
        sentences.append(f"{members:,} act together, in {counted(len(briefs), 'cluster')}.")
    if overt := [brief.cluster["accounts"] for brief in briefs if brief.cluster["looks_overt"]]:
        sentences.append(f"{sum(overt):,} of those are in clusters that look overt, such as a publisher's feeds.")
    if alone := (flagged["cluster"].isna() & flagged["verdict"].isna()).sum():
        sentences.append(f"{counted(alone, 'is flagged', 'are flagged')} only for resembling known operations.")
    if withheld := scores["withheld"].notna().sum():
        sentences.append(f"A flag is withheld from {withheld:,}, as the controls cannot say how rare their scores are.")
    if len(verdicts := scores["verdict"].value_counts().sort_index()):
        sentences.append(f"You have marked {listed(f'{count:,} as {name}' for name, count in verdicts.items())}.")
    return " ".join(sentences)


def _sureness(lake: Lake, name: str, scores: pd.DataFrame, study: Facts) -> str:
    table = study.get("summary", {"columns": [], "rows": []})
    rows = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"] if row[0] == name]
    expected = sum(float(row["by chance"]) for row in rows)
    # The summary has one decimal.
    by_chance = f"about {about(round(expected))}" if expected >= 1 else "less than one"
    sentences = []
    if rows and (scores["method"] == FUSED).any():
        sentences.append(
            f"If all were innocent and like your controls, {by_chance} would be flagged. That does not count "
            "innocent accounts of a kind that the controls lack, nor those in overt clusters."
        )
        sentences += lake.cell("labelled_scores", campaign=name).facts.get("recall", [])
    elif rows and (scores["flagged"] & scores["verdict"].isna()).any():
        sentences.append(f"Coincidence would explain {by_chance} of the flags. {_NOT_COUNTED}")
    if not scores["flagged"].any():
        sentences += ["Finding nobody does not show that nobody is there.", *_unseen(lake, name)]
    else:
        sentences.append("An account without a flag is not cleared.")
    return " ".join(sentences)


def _unseen(lake: Lake, name: str) -> list[str]:
    notes = lake.cell("account_ties", campaign=name).facts.get("unseen", [])
    return [note.removeprefix(f"{name}: nobody is flagged. ") for note in notes]


def _changed(lake: Lake, name: str) -> str:
    changes = lake.cell("account_scores", campaign=name).facts.get("changes")
    if changes is None:
        return "This is the first scoring of this collection's data."
    if not changes:
        return "No flag or cluster has changed since the last scoring of other data."
    forms = {"joined": "joined a cluster", "left": "left one", "merged": "merged into another cluster"}
    counts = listed(f"{count:,} {forms.get(change, change)}" for change, count in changes.items())
    return f"Accounts since the last scoring of other data: {counts}."


def overviews(lake: Lake, scores: pd.DataFrame, briefs: list[Brief], study: Facts) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "found": what_was_found(own, briefs),
            "sureness": _sureness(lake, str(name), own, study),
            "changed": _changed(lake, str(name)),
            "has_changes": bool(lake.cell("account_scores", campaign=str(name)).facts.get("changes")),
            "review": lake.cell("ranked_accounts", campaign=str(name)).facts.get("review", []),
        }
        for name, own in scores.groupby("campaign")
    ]
