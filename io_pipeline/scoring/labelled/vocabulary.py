"""The signal of an account's words, hashtags, subreddits and sites, and of the hours and dates on which it posts."""

import numpy as np
from sklearn.svm import LinearSVC

from io_pipeline.scoring.labelled.cohort import Choices, Cohort, Fit
from io_pipeline.scoring.terms import TERM_KINDS, TermModel, usable_kinds
from io_pipeline.studies.graph.tasks import Part

CONTENT_REASON = "Its posts resemble the known operations'"
# A margin of 1 stands for about these log odds.
_LOG_ODDS_OF_MARGIN = 4
# Accounts that lack a kind of term are nothing new to a fit, unless most of its own had it.
_USUAL_SHARE = 0.5


def fit(cohort: Cohort, train: Part, choices: Choices) -> Fit | None:
    names = cohort.terms.names
    kinds = [kind for kind in usable_kinds(choices.tainted) if TERM_KINDS[kind].weight and kind not in choices.tainted]
    is_usable = names["kind"].isin(kinds) & (names["month"].isna() | names["month"].isin(choices.months))
    # Only the training accounts decide which terms count, and for how much.
    terms = cohort.terms[train.nodes].where(is_usable).common()
    if terms.names.empty:
        return None
    scales = terms.names["kind"].map({kind: TERM_KINDS[kind].weight for kind in kinds}).to_numpy(float)
    vectors = terms.vectors(terms.rarity()) * scales
    machine = LinearSVC(random_state=choices.seed, dual=False).fit(vectors.tocsr(), train.labels)
    weights = _LOG_ODDS_OF_MARGIN * machine.coef_[0] * scales
    barred_by = {taint for kind in terms.names["kind"].unique() for taint in TERM_KINDS[kind].barred_by}
    return {
        "uses": sorted({*barred_by, *terms.kinds_held_by(_USUAL_SHARE)}),
        "model": vars(TermModel.of(terms, weights, _LOG_ODDS_OF_MARGIN * machine.intercept_[0])),
    }


def logits(fit: Fit, cohort: Cohort, rows: np.ndarray) -> np.ndarray:
    return TermModel(**fit["model"]).scores(cohort.terms[rows])


def reasons(fit: Fit, cohort: Cohort, rows: np.ndarray) -> list[str]:
    told = TermModel(**fit["model"]).telling_terms(cohort.terms[rows])
    return [CONTENT_REASON + (f", above all in {terms}." if terms else ".") for terms in told]
