"""Ranks a collection's accounts: by coordination, and by all that labels and verdicts teach."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.pipeline.declaration import BY_COLLECTION, Read, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts, profiles
from io_pipeline.pipeline.tables.labelled_scores import labelled_scores
from io_pipeline.pipeline.tables.shares import url_shares
from io_pipeline.pipeline.tables.teachers import VERDICT_MODEL, io_teachers
from io_pipeline.pipeline.tables.terms import account_terms, as_terms, load_terms, terms_of_campaigns
from io_pipeline.pipeline.tables.ties import account_ties
from io_pipeline.pipeline.tables.together import collections
from io_pipeline.pipeline.tables.verdicts import verdicts

if TYPE_CHECKING:
    import pandas as pd

BY_COORDINATION = "coordination"
FUSED = "fused"
_STUDY_SCORES = ["graph_score", "content_score", "accounts_score"]


@table(
    BY_COLLECTION,
    "scores",
    inputs=[account_terms, labelled_scores, *(Read(one, io_teachers) for one in (posts, url_shares, profiles))],
    settings=["scores.posts_per_account", "scores.campaigns", "scores.use_labels", "scores.model"],
    campaigns=collections,
    uses_labels=True,
)
def known_operators(inputs: Inputs, target: Path) -> Facts:
    """One row per known IO account and term that the collection has too. It is filled where controls are too few for a model."""
    import numpy as np
    import pandas as pd

    from io_pipeline.evaluation.splits import like_platforms
    from io_pipeline.scoring.labelled.cohort import rows_of

    campaigns = inputs.with_role("io", inputs.campaigns)
    own = inputs.cell(account_terms)
    if not campaigns or inputs.cell(labelled_scores).facts["rows"] or not own.facts["accounts"]:
        no_terms = pd.DataFrame(columns=["node", "term", "uses"], dtype=int)
        return {**write_frame(no_terms, target), "inside": [], "outside": 0, "teachers": []}
    theirs = terms_of_campaigns(inputs, campaigns)
    known = theirs.read("accounts")
    accounts = own.read("accounts")
    inside = rows_of(accounts, known)
    is_outside = like_platforms(known["platform"], (inside < 0) & (known["posts"] > 0), set(accounts["platform"]))
    counts = load_terms(theirs)[np.flatnonzero(is_outside)].named(own.read("names")).counts.tocoo()
    facts = write_frame(pd.DataFrame({"node": counts.row, "term": counts.col, "uses": counts.data}), target)
    return facts | {"inside": inside[inside >= 0].tolist(), "outside": counts.shape[0], "teachers": campaigns}


@table(
    BY_COLLECTION,
    "scores",
    inputs=[account_ties, account_terms, labelled_scores, known_operators, verdicts],
    settings=["scores.use_labels"],
    campaigns=collections,
    uses_labels=True,
)
def ranked_accounts(inputs: Inputs, target: Path) -> Facts:
    """One row per account of a collection, with its score and reasons: from its ties, from labelled campaigns and from verdicts."""
    import pandas as pd

    from io_pipeline.scoring.review.lesson import read_lesson, write_lesson
    from io_pipeline.scoring.review.ranking import rank

    [name] = inputs.names
    if not inputs.cell(account_terms).facts["accounts"]:
        return {
            **write_frame(pd.DataFrame(), target),
            "notes": [f"{name} has no accounts."],
            "review": [],
            "suggested": [],
        }
    accounts = _evidence(inputs)
    terms = load_terms(inputs.cell(account_terms))
    known = inputs.cell(known_operators)
    outside = as_terms(known.read(), terms.names, known.facts["outside"]) if known.facts["outside"] else None
    is_simulated = inputs.campaigns[name].simulated
    saved = inputs.cell(labelled_scores).path.with_name(VERDICT_MODEL)
    given = read_lesson(saved, is_simulated) if saved.exists() else None
    ranking = rank(accounts, terms, outside, given, may_learn=inputs.settings.scores.use_labels)

    sources = _sources(accounts, known.facts, given is not None)
    if ranking.lesson:
        write_lesson(ranking.lesson, is_simulated, target.with_name(VERDICT_MODEL))
    review = [f"{name}: learned from {', '.join(sources)}. {ranking.effect}"] if ranking.lesson else []
    if known.facts["teachers"] and not (known.facts["inside"] or outside):
        review.append(
            f"{name}: {', '.join(known.facts['teachers'])} has no account with posts on its platform to learn from."
        )
    notes = [] if accounts["flagged"].any() else inputs.cell(account_ties).facts["unseen"]
    scores = ranking.accounts.sort_values(["score", "platform", "account_id"], ascending=[False, True, True])
    facts = write_frame(scores.assign(campaign=name, rank=range(1, len(scores) + 1)), target)
    return facts | {
        "notes": notes + inputs.cell(account_ties).facts["notes"],
        "review": review,
        "learned_from": sources,
        "suggested": scores.dropna(subset="suggested").sort_values("suggested")["account_id"].tolist(),
    }


def _evidence(inputs: Inputs) -> "pd.DataFrame":
    """By node: the columns of coordination, of the labelled score where there is one, and of the verdict."""
    keys = ["platform", "account_id"]
    accounts = inputs.cell(account_ties).read("accounts")
    labelled = accounts[keys].merge(inputs.cell(labelled_scores).read(), how="left")
    is_fused = labelled["log_odds"].notna()
    # An account's ties are always told, and first.
    reasons = [
        [*ties, *(others if fused else ())]
        for ties, others, fused in zip(accounts["reasons"], labelled["reasons"], is_fused, strict=True)
    ]
    accounts = accounts.assign(
        method=is_fused.map({True: FUSED, False: BY_COORDINATION}),
        log_odds=labelled["log_odds"].astype(float),
        p_value=labelled["p_value"].astype(float).where(is_fused, accounts["p_value"]),
        flagged=accounts["is_coordinated"] | labelled["flagged"].isin([True]),
        withheld=labelled["withheld"].astype("str"),
        reasons=reasons,
        is_known_io=accounts.index.isin(inputs.cell(known_operators).facts["inside"]),
        **labelled.reindex(columns=_STUDY_SCORES),
    )
    return accounts.merge(inputs.cell(verdicts).read(), how="left", on=keys)


def _sources(accounts: "pd.DataFrame", known: Facts, is_given: bool) -> list[str]:
    sources = [
        f"{count:,} {verdict} verdict(s)" for verdict, count in sorted(Counter(accounts["verdict"].dropna()).items())
    ]
    if count := len(known["inside"]) + known["outside"]:
        sources.append(f"{count:,} account(s) of {' and '.join(known['teachers'])}")
    return sources + ["the verdicts in scores.model"] * is_given
