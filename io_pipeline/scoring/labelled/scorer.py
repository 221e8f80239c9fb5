"""The scorer: every signal fitted once for each fold of the labelled accounts, with all that its threshold needs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from io_pipeline.errors import CannotRun
from io_pipeline.evaluation.metrics import binary_metrics, recall_at
from io_pipeline.progress import track
from io_pipeline.scoring.labelled.cohort import Choices, Cohort, Fit
from io_pipeline.scoring.labelled.fusion import Fusion, fit_fusion
from io_pipeline.scoring.labelled.signals import SIGNALS
from io_pipeline.scoring.labelled.threshold import flag
from io_pipeline.studies.graph.tasks import Part

# In log odds.
_WORTH_SAYING = 0.5


@dataclass(frozen=True)
class Scorer:
    """Plain data, in which no account is named."""

    # By signal, one for each fold.
    fits: dict[str, list[Fit]]
    # By labelled account, and for `held_out` by signal too: its logit from the fit that lacked it.
    labels: np.ndarray
    folds: np.ndarray
    posts: np.ndarray
    held_out: dict[str, np.ndarray]

    def without(self, tainted: set[str]) -> "Scorer":
        """Only the signals that rest on nothing tainted. No signal is fitted again."""
        kept = {
            name: fits
            for name, fits in self.fits.items()
            if tainted.isdisjoint([*SIGNALS[name].barred_by, *(feature for fit in fits for feature in fit["uses"])])
        }
        if not kept:
            raise CannotRun(
                "every signal rests on something that the collection lacks, or that the leakage audit rules out"
            )
        return replace(self, fits=kept, held_out={name: self.held_out[name] for name in kept})

    @cached_property
    def fusions(self) -> list[Fusion]:
        """For each fold, from the others. So no control has shaped the fusion that it sets the threshold for."""
        logits = pd.DataFrame(self.held_out)
        return [
            fit_fusion(logits[self.folds != fold], self.labels[self.folds != fold]) for fold in np.unique(self.folds)
        ]

    @cached_property
    def held_out_log_odds(self) -> np.ndarray:
        logits = pd.DataFrame(self.held_out)
        return np.choose(self.folds, [fusion.log_odds(logits) for fusion in self.fusions])

    def figures(self, rate: float) -> dict[str, dict[str, Any]]:
        """For each signal and for their fusion: its weight, and its metrics on labelled accounts that its fit lacked."""
        logits = pd.DataFrame(self.held_out)
        scores = expit(logits.fillna(logits.median()).fillna(0).assign(fused=self.held_out_log_odds))
        weights = {**pd.concat([fusion.weights for fusion in self.fusions], axis=1).mean(axis=1).to_dict(), "fused": 1}
        return {
            str(name): {
                "weight": weights[name],
                "metrics": binary_metrics(self.labels, own.to_numpy())
                | {"recall_at_fixed_fpr": recall_at(self.labels, own.to_numpy(), rate)},
            }
            for name, own in scores.items()
        }

    def score(self, cohort: Cohort, rate: float) -> pd.DataFrame:
        """By account: log_odds, p_value, flagged, withheld, reasons and each study's score."""
        rows = np.arange(len(cohort.accounts))
        by_fold = [
            pd.DataFrame({name: SIGNALS[name].logits(fits[fold], cohort, rows) for name, fits in self.fits.items()})
            for fold in range(len(self.fusions))
        ]
        log_odds = np.array([fusion.log_odds(logits) for fusion, logits in zip(self.fusions, by_fold, strict=True)])
        known = pd.DataFrame({"fold": self.folds, "score": self.held_out_log_odds, "posts": self.posts})
        accounts = flag(log_odds, cohort.accounts["posts"].to_numpy(), known[self.labels == 0], rate)
        accounts["log_odds"] = log_odds.mean(axis=0)
        for study, names in self._by_study().items():
            accounts[f"{study}_score"] = expit(np.mean([logits[names[0]] for logits in by_fold], axis=0))
        pushes = pd.concat(map(Fusion.pushes, self.fusions, by_fold)).groupby(level=0).mean()
        return accounts.assign(reasons=self._reasons(cohort, pushes, accounts["flagged"]))

    def _by_study(self) -> dict[str, list[str]]:
        studies = dict.fromkeys(SIGNALS[name].study for name in self.fits)
        return {study: [name for name in self.fits if SIGNALS[name].study == study] for study in studies}

    def _reasons(self, cohort: Cohort, pushes: pd.DataFrame, is_flagged: pd.Series) -> list[list[str]]:
        """The strongest first. A flag always has one."""
        studies = self._by_study()
        pushes = pd.DataFrame({study: pushes[names].sum(axis=1) for study, names in studies.items()})
        told: list[tuple[float, int, str]] = []
        for study, (name, *_) in studies.items():
            rows = np.flatnonzero((pushes[study] > _WORTH_SAYING) | (is_flagged & (pushes.idxmax(axis=1) == study)))
            sentences = SIGNALS[name].reasons(self.fits[name][0], cohort, rows)
            told += zip(-pushes[study].to_numpy()[rows], rows, sentences, strict=True)
        reasons: list[list[str]] = [[] for _ in is_flagged]
        for _, row, sentence in sorted(told):
            reasons[row].append(sentence)
        return reasons


def fit_scorer(cohort: Cohort, labels: np.ndarray, folds: np.ndarray, choices: Choices) -> Scorer:
    fits = {}
    held_out = {}
    allowed = [name for name, signal in SIGNALS.items() if choices.tainted.isdisjoint(signal.barred_by)]
    for name in track(allowed, "signals"):
        trainings = (np.flatnonzero(folds != fold) for fold in np.unique(folds))
        own = [fit for rows in trainings if (fit := SIGNALS[name].fit(cohort, Part(rows, labels[rows]), choices))]
        if len(own) == len(np.unique(folds)):
            fits[name] = own
            held_out[name] = np.zeros(len(labels))
            for fold, fit in enumerate(own):
                held_out[name][folds == fold] = SIGNALS[name].logits(fit, cohort, np.flatnonzero(folds == fold))
    return Scorer(fits, labels, folds, cohort.accounts["posts"].to_numpy(), held_out).without(set())
