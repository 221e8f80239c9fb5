"""Tables V and VI by cross-validation, and detection of campaigns and operations that training never saw."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedKFold

from io_pipeline.evaluation.metrics import THRESHOLD, binary_metrics, over_folds, recall_at
from io_pipeline.evaluation.results import Trial
from io_pipeline.evaluation.splits import account_ranks, like_platforms, split_rows
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.parallel import core_count
from io_pipeline.settings import AccountsSettings
from io_pipeline.studies.accounts.features import FEATURES, GROUPS
from io_pipeline.studies.accounts.models import FOREST, AccountModel, fold_results, usable_features

_MIN_TRAINING_ACCOUNTS = 2
_TREES_WORTH_PROCESSES = 500


class Trials:
    """One seed's trials. `notes` says what was left out, and why."""

    def __init__(
        self, accounts: pd.DataFrame, campaigns: list[Campaign], settings: AccountsSettings, seed: int
    ) -> None:
        self.accounts, self.settings, self.seed = accounts, settings, seed
        self.operations = {one.name: one.operation_name for one in campaigns if one.role == "io"}
        self.labels = accounts["campaign"].isin(self.operations).to_numpy(np.int64)
        self.io_rows = {name: np.flatnonzero(accounts["campaign"] == name) for name in self.operations}
        self.ranks = account_ranks(accounts, seed)
        self.held_out_controls, _ = split_rows(np.flatnonzero(self.labels == 0), self.ranks, 0.5)
        self.notes: list[str] = []

    def controls_for(self, io_rows: np.ndarray) -> np.ndarray:
        platforms = self.accounts["platform"]
        return np.flatnonzero(like_platforms(platforms, self.labels == 0, set(platforms.iloc[io_rows])))

    def _first(self, rows: np.ndarray, count: int) -> np.ndarray:
        return rows[np.argsort(self.ranks[rows])[:count]]

    def balanced(self, io_rows: np.ndarray, controls: np.ndarray) -> np.ndarray:
        size = min(len(io_rows), len(controls), self.settings.sample_size)
        return np.concatenate([self._first(io_rows, size), self._first(controls, size)])

    def fit(self, rows: np.ndarray, features: list[str] = FEATURES) -> AccountModel:
        return AccountModel(FOREST, features, self.seed, self.settings.trees).fit(
            self.accounts.iloc[rows], self.labels[rows]
        )

    def _cross_validated(
        self, task: str, variant: str, name: str, rows: np.ndarray, model: str, features: list[str]
    ) -> Trial:
        accounts, labels, settings = self.accounts.iloc[rows], self.labels[rows], self.settings
        splits = StratifiedKFold(settings.folds, shuffle=True, random_state=self.seed).split(rows, labels)
        # A small forest spends its time in the interpreter, so only processes help, and they take seconds to start.
        is_long = model == FOREST and settings.ablations and settings.folds * settings.trees >= _TREES_WORTH_PROCESSES
        results = Parallel(min(core_count(), settings.folds) if is_long else 1)(
            delayed(fold_results)(AccountModel(model, features, self.seed, settings.trees), accounts, labels, *split)
            for split in splits
        )
        folds, importances = [one for one, _ in results], [one for _, one in results if one is not None]
        counts = {"io_accounts": int(self.labels[rows].sum()), "control_accounts": int((self.labels[rows] == 0).sum())}
        trial = Trial(
            task, variant, model, name, name, self.seed, {"test": over_folds(folds)}, counts, variant == "balanced"
        )
        if importances and trial.is_headline:
            means = pd.DataFrame(importances).fillna(0).mean().sort_values(ascending=False)
            trial.tables["gini_importance"] = means.rename_axis("feature").reset_index(name="importance")
        return trial

    def within_campaigns(self) -> Iterator[Trial]:
        for name, io_rows in self.io_rows.items():
            controls, folds = self.controls_for(io_rows), self.settings.folds
            if min(len(io_rows), len(controls)) < folds:
                self.notes.append(
                    f"{name} is not cross-validated: it has {len(io_rows)} accounts and {len(controls)} controls "
                    f"on its platform, and accounts.folds is {folds}."
                )
                continue
            rows = self.balanced(io_rows, controls)
            usable = usable_features(self.accounts.iloc[rows], self.labels[rows], FEATURES)
            if one_sided := [
                one for one in FEATURES if one not in usable and self.accounts[one].iloc[rows].notna().any()
            ]:
                self.notes.append(f"Left out for {name}, as one class mostly lacks them: {', '.join(one_sided)}.")
            for model in self.settings.models:
                yield self._cross_validated("V", "balanced", name, rows, model, FEATURES)
            if self.settings.ablations:
                for group, features in GROUPS.items():
                    if set(features) & set(usable):
                        yield self._cross_validated("VI", group, name, rows, FOREST, features)
                few = self._first(io_rows, max(folds, self.settings.unbalanced_io_accounts))
                rows = np.concatenate([few, self._first(controls, self.settings.sample_size)])
                yield self._cross_validated("V", "unbalanced", name, rows, FOREST, FEATURES)

    def _transfer(self, task: str, trained: list[str], tests: list[list[str]]) -> Iterator[Trial]:
        """Train on some campaigns and half of the controls. Test on others, and on the other half."""
        io_rows = np.concatenate([self.io_rows[name] for name in trained])
        rows = self.balanced(io_rows, np.setdiff1d(self.controls_for(io_rows), self.held_out_controls))
        if len(rows) < 2 * _MIN_TRAINING_ACCOUNTS:
            self.notes.append(
                f"No model is trained on {'+'.join(trained)}: too few accounts, or controls on its platform."
            )
            return
        model: Any = self.fit(rows)
        scores = model.scores(self.accounts)
        for tested in tests:
            positives = np.concatenate([self.io_rows[name] for name in tested])
            negatives = np.intersect1d(self.controls_for(positives), self.held_out_controls)
            if len(positives) and len(negatives):
                test, rate = np.concatenate([positives, negatives]), self.settings.false_positive_rate
                metrics = binary_metrics(self.labels[test], scores[test]) | {
                    "recall_at_fixed_fpr": recall_at(self.labels[test], scores[test], rate),
                    "io_accounts": len(positives),
                    "control_accounts": len(negatives),
                }
                names = "+".join(trained), "+".join(tested)
                yield Trial(
                    task,
                    "balanced",
                    FOREST,
                    *names,
                    self.seed,
                    {"test": metrics},
                    {"threshold": THRESHOLD},
                    predictor=model,
                )
                # One copy of the model in MLflow is enough.
                model = None

    def across_campaigns(self) -> Iterator[Trial]:
        names = list(self.operations)
        if len(names) < 2:
            self.notes.append("Detection of unseen campaigns needs two IO campaigns.")
            return
        for name in names:
            yield from self._transfer("unseen_campaign", [name], [[other] for other in names if other != name])
        for operation in dict.fromkeys(self.operations.values()):
            if others := [name for name in names if self.operations[name] != operation]:
                yield from self._transfer("unseen_operation", others, [[name for name in names if name not in others]])

    def on_everything(self, wild: pd.DataFrame) -> AccountModel:
        """A forest on all IO campaigns, without the fields that the accounts to be scored lack."""
        io_rows = np.flatnonzero(self.labels)
        features = [name for name in FEATURES if wild[name].notna().any()]
        return self.fit(self.balanced(io_rows, self.controls_for(io_rows)), features=features)
