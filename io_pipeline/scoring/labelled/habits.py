"""Two signals from how an account posts: the accounts study's forest, and randomised trees on its rhythm and style."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from io_pipeline.parallel import core_count
from io_pipeline.scoring.labelled.cohort import Choices, Cohort, Fit
from io_pipeline.scoring.labelled.habit_words import TOLD_HABITS, habit_in_words
from io_pipeline.scoring.labelled.taints import AGEING
from io_pipeline.scoring.labelled.trees import logits_of, tree_arrays, votes
from io_pipeline.studies.accounts.features import FEATURES
from io_pipeline.studies.accounts.models import usable_features
from io_pipeline.studies.graph.tasks import Part

# In each fold.
_TREES = 150
_ACCOUNTS_WORTH_THREADS = 2000
_PERCENTILES = np.linspace(0, 100, 51)
_HABITS_TOLD = 2


def _fit(forest: Any, cohort: Cohort, train: Part, candidates: list[str], choices: Choices) -> Fit | None:
    habits = cohort.habits.iloc[train.nodes]
    names = usable_features(habits, train.labels, [name for name in candidates if name not in choices.tainted])
    if not names:
        return None
    values = habits[names].to_numpy(float)
    medians = np.nanmedian(values, axis=0)
    threads = core_count() if len(values) >= _ACCOUNTS_WORTH_THREADS else 1
    forest.set_params(n_estimators=_TREES, random_state=choices.seed, n_jobs=threads)
    forest.fit(_prepared(values, medians), train.labels)
    percentiles = np.nanpercentile(values[train.labels == 0], _PERCENTILES, axis=0)
    return {
        "uses": names,
        "medians": medians,
        "trees": tree_arrays(forest),
        "control_percentiles": percentiles,
        "io_standing": _standing(values[train.labels == 1], percentiles).mean(axis=0),
    }


def _prepared(values: np.ndarray, medians: np.ndarray) -> np.ndarray:
    """Counts run from 0 to millions, and a random threshold would nearly always fall among the largest."""
    return np.arcsinh(np.where(np.isnan(values), medians, values))


def _standing(values: np.ndarray, percentiles: np.ndarray) -> np.ndarray:
    """From -1, under all controls, to 1, over all. A missing value has 0."""
    columns = [
        (np.searchsorted(own, column) + np.searchsorted(own, column, "right")) / len(own) - 1
        for column, own in zip(values.T, percentiles.T, strict=True)
    ]
    return np.where(np.isnan(values), 0, np.column_stack(columns))


def fit_accounts(cohort: Cohort, train: Part, choices: Choices) -> Fit | None:
    return _fit(RandomForestClassifier(), cohort, train, FEATURES, choices)


def fit_habits(cohort: Cohort, train: Part, choices: Choices) -> Fit | None:
    """Without the features that change with the years, so that a saved model has a signal left for a later collection."""
    return _fit(ExtraTreesClassifier(), cohort, train, [name for name in cohort.habits if name not in AGEING], choices)


def logits(fit: Fit, cohort: Cohort, rows: np.ndarray) -> np.ndarray:
    values = cohort.habits[fit["uses"]].to_numpy(float)[rows]
    found = logits_of(votes(fit["trees"], _prepared(values, fit["medians"])))
    return np.where(np.isnan(values).all(axis=1), np.nan, found)


def reasons(fit: Fit, cohort: Cohort, rows: np.ndarray) -> list[str]:
    """With the features on which each account is furthest from the controls towards the IO accounts."""
    names = pd.Index(fit["uses"])
    values = cohort.habits[names].to_numpy(float)[rows]
    oddness = _standing(values, fit["control_percentiles"]) * fit["io_standing"] * names.isin(TOLD_HABITS)
    usual = fit["control_percentiles"][len(_PERCENTILES) // 2]
    told = []
    for own, odd in zip(values, oddness, strict=True):
        details = "; ".join(
            habit_in_words(names[column], own[column], usual[column])
            for column in np.argsort(-odd, kind="stable")[:_HABITS_TOLD]
            if odd[column] > 0
        )
        told.append("It posts as the known operations do" + (f": {details}." if details else "."))
    return told
