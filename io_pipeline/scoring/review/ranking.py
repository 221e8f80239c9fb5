"""One score from three questions: does an account act with others, resemble known operations, or resemble the marked?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from io_pipeline.scoring.review.lesson import Lesson
from io_pipeline.scoring.review.likeness import Examples, learn_likeness, standardised
from io_pipeline.scoring.review.suggestions import suggest
from io_pipeline.scoring.review.telling import describe_change, with_likeness, with_verdict
from io_pipeline.scoring.terms import Terms

# Beside a labelled score, a grade of coordination counts only from these log odds on, which mere likeness seldom gives.
_TELLING_GRADE = -1.25
_GRADE_WEIGHT = 4
# A grade is kept off 0 and 1, where its log odds are infinite.
_MARGIN = 1e-3
# The weight of the grade in choosing presumed members, beside their likeness to the marked.
_COORDINATION_PRIOR = 1
# An account that is this many deviations more like the marked than the mean is has a score of one half.
_EVEN_LIKENESS = 2
_LOG_ODDS_PER_DEVIATION = 2
# The least score of an account that acts with others.
_FLAGGED_SCORE = 0.5


@dataclass(frozen=True)
class Ranking:
    # With score, flagged, withheld, reasons and suggested.
    accounts: pd.DataFrame
    lesson: Lesson | None
    # What that did to the ranking.
    effect: str


def rank(accounts: pd.DataFrame, terms: Terms, known: Terms | None, given: Lesson | None, may_learn: bool) -> Ranking:
    """`accounts` has the columns of coordination, `verdict`, `is_known_io` and, from labelled campaigns, `log_odds`.

    `known` are IO accounts from outside the collection, with the same terms. `given` was learned in another home.
    """
    is_fused = accounts["log_odds"].notna().to_numpy()
    # Under a flag, the coordination score is half of a grade from 0 to 1.
    grades = logit((2 * accounts["coordination_score"].to_numpy()).clip(_MARGIN, 1 - _MARGIN))
    log_odds = accounts["log_odds"].fillna(0).to_numpy() + _GRADE_WEIGHT * np.maximum(grades - _TELLING_GRADE, 0)
    scores = np.where(is_fused, _either(accounts, log_odds), accounts["coordination_score"])
    by_labels = standardised(log_odds) * is_fused

    lesson = given
    if may_learn:
        prior = by_labels + (given.likeness.scores(terms) if given else 0)
        lesson = _learn(accounts, terms, known, standardised(grades), prior) or given
    effect = ""
    if lesson:
        deviations = lesson.likeness.scores(terms)
        # Far out it flattens, so that scores stay apart.
        lead = np.arcsinh(deviations + by_labels - _EVEN_LIKENESS)
        before, scores = scores, _either(accounts, _LOG_ODDS_PER_DEVIATION * lead, lesson.agreement)
        effect = describe_change(accounts, before, scores, lesson.likeness, terms)
        accounts = accounts.assign(reasons=with_likeness(accounts["reasons"], lesson.likeness, terms, deviations))
    accounts = _overruled(accounts.assign(score=scores))
    suggested = suggest(accounts, terms)
    accounts["suggested"] = pd.Series(range(1, len(suggested) + 1), suggested, "Int64")
    return Ranking(accounts, lesson, effect)


def _either(accounts: pd.DataFrame, log_odds: np.ndarray, agreement: float = 1) -> np.ndarray:
    """An account that acts with others stays over one half, whatever is learned."""
    lead = agreement * (accounts["coordination_score"] - _FLAGGED_SCORE)
    acts_with_others = ((_FLAGGED_SCORE + lead) * accounts["is_coordinated"]).to_numpy()
    return acts_with_others + (1 - acts_with_others) * expit(log_odds)


def _examples(accounts: pd.DataFrame, elsewhere: int) -> Examples:
    is_negative = accounts["verdict"].isin(["organic", "overt"])
    is_positive = (accounts["verdict"] == "io") | (accounts["is_known_io"] & ~is_negative)
    if is_negative.any() and not (is_positive.any() or elsewhere):
        # With only negative verdicts, what is sought is whatever is still flagged.
        is_positive = accounts["flagged"] & ~is_negative
    positive = np.concatenate([np.flatnonzero(is_positive), len(accounts) + np.arange(elsewhere)])
    return Examples(positive, np.flatnonzero(is_negative))


def _learn(
    accounts: pd.DataFrame, terms: Terms, known: Terms | None, grades: np.ndarray, prior: np.ndarray
) -> Lesson | None:
    """`grades` of coordination, and the `prior`, are in deviations."""
    examples = _examples(accounts, known.counts.shape[0] if known else 0)
    if not len(examples.positive):
        return None
    inside = examples.positive[examples.positive < len(accounts)]
    # A single example may be an odd one, so an imagined one that agrees stands beside it.
    of_examples = grades[inside] if len(inside) > 1 else np.append(grades[inside], 1)
    agreement = float(of_examples.mean().clip(0, 1) * accounts["is_coordinated"].any())
    counts = sparse.vstack([terms.counts, known.counts], format="csr") if known else terms.counts
    prior = prior + _COORDINATION_PRIOR * agreement * bool(len(inside)) * grades
    likeness = learn_likeness(Terms(counts, terms.names), examples, prior)
    return Lesson(likeness, agreement) if likeness else None


def _overruled(accounts: pd.DataFrame) -> pd.DataFrame:
    """A verdict overrules every model."""
    is_marked = accounts["verdict"].notna()
    is_io = accounts["verdict"] == "io"
    flagged = accounts["flagged"].mask(is_marked, is_io)
    return accounts.assign(
        score=accounts["score"].mask(is_marked, 1.0 * is_io),
        flagged=flagged,
        withheld=accounts["withheld"].mask(is_marked | flagged),
        reasons=list(map(with_verdict, accounts["reasons"], accounts["verdict"], accounts["note"])),
    )
