"""Repeated cross-validation of the masked and unmasked models, with and without the mitigation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from io_pipeline.errors import CannotRun
from io_pipeline.evaluation.metrics import binary_metrics
from io_pipeline.progress import track
from io_pipeline.settings import TextSettings

# From `unmasked` or `masked` and [rows, fits] weights to [rows, fits] scores.
Classifier = Callable[[str, np.ndarray], np.ndarray]
MASKINGS = ("unmasked", "masked")
PLAIN, MITIGATED = "unmitigated", "mitigated"


@dataclass(frozen=True)
class Outcome:
    split: str
    training: str
    masking: str
    # One row per fit.
    metrics: pd.DataFrame
    # [rows, fits].
    scores: np.ndarray


def held_out_rows(sentences: pd.DataFrame, split: str, settings: TextSettings) -> np.ndarray:
    """[rows, repeats x folds]: whether a sentence is in a fit's test set."""
    rows = np.flatnonzero(sentences["use"] == "study")
    labels, authors = sentences["label"].to_numpy()[rows], pd.factorize(sentences["author"].iloc[rows])[0]
    is_tested = np.zeros((len(sentences), settings.repeats, settings.folds), bool)
    for repeat in range(settings.repeats):
        options = {"n_splits": settings.folds, "shuffle": True, "random_state": settings.seed + repeat}
        folds = (
            StratifiedGroupKFold(**options).split(rows, labels, authors)
            if split == "author"
            else StratifiedKFold(**options).split(rows, labels)
        )
        for fold, (_, test) in enumerate(folds):
            if len(set(labels[test])) < 2:
                raise CannotRun(f"a fold by {split} has only one class. Lower text.folds.")
            is_tested[rows[test], repeat, fold] = True
    return is_tested.reshape(len(sentences), -1)


def trainings(sentences: pd.DataFrame, is_thorough: bool) -> dict[str, list[str]]:
    """Each way to train, with the groups that lend it negatives. Leaving one out shows what it gains from the others."""
    groups = list(dict.fromkeys(sentences.loc[sentences["use"] == "mitigation", "group"]))
    ways = {PLAIN: [], **({MITIGATED: groups} if groups else {})}
    if is_thorough and len(groups) > 1:
        ways |= {f"{MITIGATED} without {name}": [other for other in groups if other != name] for name in groups}
    return ways


def _balanced(is_chosen: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Weights that give the classes of each column the same total."""
    is_io = labels[:, None] == 1
    io_counts, totals = (is_chosen & is_io).sum(axis=0), is_chosen.sum(axis=0)
    return is_chosen * totals / (2 * np.where(is_io, io_counts, totals - io_counts))


def cross_validate(sentences: pd.DataFrame, classify: Classifier, settings: TextSettings) -> Iterator[Outcome]:
    """The chosen split first. Frozen vectors make the other one, and leaving out groups, cheap enough to add."""
    labels, is_thorough = sentences["label"].to_numpy(), not settings.fine_tune
    has_authors = (
        sentences[sentences["use"] == "study"].groupby("label")["author"].nunique().min() >= 2 * settings.folds
    )
    other = {"author": ["sentence"], "sentence": ["author"] if has_authors else []}[settings.split]
    for split in [settings.split, *(other if is_thorough else [])]:
        is_tested = held_out_rows(sentences, split, settings)
        for training, groups in track(
            trainings(sentences, is_thorough and split == settings.split).items(), f"folds by {split}"
        ):
            is_usable = (sentences["use"] == "study") | (
                (sentences["use"] == "mitigation") & sentences["group"].isin(groups)
            )
            weights = _balanced(is_usable.to_numpy()[:, None] & ~is_tested, labels)
            for masking in MASKINGS:
                scores = classify(masking, weights)
                metrics = [
                    binary_metrics(labels[rows], fit[rows], is_balanced=True)
                    for rows, fit in zip(is_tested.T, scores.T, strict=True)
                ]
                yield Outcome(split, training, masking, pd.DataFrame(metrics), scores)
