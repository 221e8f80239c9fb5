"""The registry of signals. Each says how it is fitted and applied, what rules it out, and how it is put in words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from io_pipeline.scoring.labelled import graph, habits, vocabulary
from io_pipeline.scoring.labelled.cohort import Choices, Cohort, Fit
from io_pipeline.studies.graph.tasks import Part


@dataclass(frozen=True)
class Signal:
    # None where it has nothing to go on. It leaves out the features that are tainted.
    fit: Callable[[Cohort, Part, Choices], Fit | None]
    # For some rows of a cohort. NaN for an account of which it knows nothing.
    logits: Callable[[Fit, Cohort, np.ndarray], np.ndarray]
    reasons: Callable[[Fit, Cohort, np.ndarray], list[str]]
    # The study that it belongs to. The first signal of each fills `account_scores.STUDY_score`, and gives its reason.
    study: str
    # The names in taints.py that rule it out as a whole.
    barred_by: tuple[str, ...] = ()


SIGNALS = {
    "graph": Signal(graph.fit, graph.logits, graph.reasons, "graph", barred_by=("graph",)),
    "vocabulary": Signal(vocabulary.fit, vocabulary.logits, vocabulary.reasons, "content", barred_by=("content",)),
    "accounts": Signal(habits.fit_accounts, habits.logits, habits.reasons, "accounts"),
    "habits": Signal(habits.fit_habits, habits.logits, habits.reasons, "accounts"),
}
