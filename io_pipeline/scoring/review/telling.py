"""What verdicts did to a ranking, and to each account in it, in words."""

import numpy as np
import pandas as pd

from io_pipeline.scoring.terms import TermModel, Terms

# In deviations over the mean.
_LIKENESS_WORTH_SAYING = 1
# The accounts that a reader looks at: these many, or a tenth of a small collection.
_LEADING = 100
_LEADING_PART = 10


def with_likeness(reasons: pd.Series, likeness: TermModel, terms: Terms, deviations: np.ndarray) -> list[list[str]]:
    rows = np.flatnonzero(deviations >= _LIKENESS_WORTH_SAYING)
    extended = list(reasons)
    for row, told in zip(rows, likeness.telling_terms(terms[rows]), strict=True):
        extended[row] = [
            *extended[row],
            "It resembles the accounts taken for IO" + (f", above all in {told}." if told else "."),
        ]
    return extended


def with_verdict(reasons: list[str], verdict: str | float, note: str | float) -> list[str]:
    if not isinstance(verdict, str):
        return reasons
    return [f"It is marked {verdict}" + (f": {note}" if note else "."), *reasons]


def describe_change(
    accounts: pd.DataFrame, before: np.ndarray, after: np.ndarray, model: TermModel, terms: Terms
) -> str:
    rows = np.flatnonzero(accounts["verdict"].isna() & ~accounts["is_known_io"])
    count = min(_LEADING, len(rows) // _LEADING_PART + 1)
    was_leading, leading = (rows[np.argsort(-scores[rows], kind="stable")[:count]] for scores in (before, after))
    pushes = model.pushes(terms[leading]).sum(axis=0)
    return (
        f"That brings {len(np.setdiff1d(leading, was_leading)):,} new account(s) into the leading {count:,}, and flags nobody. "
        f"What counts most: {model.phrase(pushes, np.arange(len(pushes))) or 'nothing'}."
    )
