"""Runs one month's experiments. Each fit, or refusal, becomes one record."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.exceptions import ConvergenceWarning

from io_pipeline.evaluation.metrics import binary_metrics
from io_pipeline.parallel import core_count, map_one_core_each
from io_pipeline.settings import ContentSettings
from io_pipeline.studies.content.features import GROUPS, FeatureBuilder, names_of
from io_pipeline.studies.content.models import MODELS
from io_pipeline.studies.content.rows import Rows
from io_pipeline.studies.content.tasks import MAIN_VARIANT, Experiment, Plan, Split, Splitter

# Table 2: each step adds its groups to those before it.
LADDER = {
    "ladder 1: content": ("content", "url_domain"),
    "ladder 2: + meta-content": ("meta_content", "meta_domain"),
    "ladder 3: + post timing": ("post_timing",),
    "ladder 4: + account timing": ("account_timing",),
    "ladder 5: + network": ("network",),
}
# The share of IO test rows with each, for the regression.
STYLES = ("reposts", "replies", "hashtags", "mentions", "local_news")
_COUNTED = ("is_repost", "is_reply", "hashtag_count", "mention_count")
_ROWS_IN_FLIGHT = 400_000


def feature_sets(experiment: Experiment, settings: ContentSettings) -> dict[str, set[str]]:
    """The groups of each variant. Task 2 tests the accounts that it trains on, so their age would name them."""
    barred = {"account_timing"} if experiment.task in "25" else set()
    sets = {experiment.variant: set(GROUPS) - (set() if settings.hashtag_network else {"network"})}
    if experiment.variant == MAIN_VARIANT and experiment.task != "5" and "ladder" in settings.variations:
        groups: set[str] = set()
        for variant, added in LADDER.items():
            if not barred.issuperset(added):
                sets[variant] = groups = groups.union(added)
    return {variant: groups - barred for variant, groups in sets.items()}


@dataclass
class _Work:
    """One experiment with one seed. Its results are filled in when it is fitted or skipped."""

    seed: int
    experiment: Experiment
    split: Split
    counts: dict[str, int]
    results: list[dict[str, Any]] = field(default_factory=list)

    def records(self, month: str) -> list[dict[str, Any]]:
        experiment = self.experiment
        common = {
            "task": experiment.task,
            "variant": experiment.variant,
            "operation": experiment.operation,
            "platform": experiment.test.platform,
            "train_on": experiment.train.label,
            "test_on": experiment.test.label,
            "month": month,
            "start": f"{experiment.test.start:%Y-%m-%d}",
            "seed": self.seed,
            "counts": self.counts,
        }
        return [common | result for result in self.results]


def month_records(table: pa.Table, month: str, plan: Plan, settings: ContentSettings) -> list[dict[str, Any]]:
    """`table` has the rows of the month, and of as many earlier ones as the experiments train on."""
    posts = table.select(["campaign", "platform", "account_id", "posted_at", "post_key"]).to_pandas()
    labels = (~posts["campaign"].isin(plan.controls)).to_numpy(np.int64)
    works = list(_works(posts, labels, month, plan, settings))
    # Tasks 2 and 3 train on the same rows.
    alike: defaultdict[Hashable, list[_Work]] = defaultdict(list)
    for work in works:
        if reason := _shortage(work.counts, settings):
            work.results = [{"model": model, "skipped": reason} for model in settings.models]
        else:
            alike[work.seed, work.experiment.task == "5", work.split.train.tobytes()].append(work)
    longest_first = sorted(alike.values(), key=lambda group: -len(group) * len(group[0].split.train))
    fit = partial(_fit_together, table.drop_columns(["text", "url"]), labels, settings)
    largest = max((len(work.split.train) + len(work.split.test) for work in works), default=0)
    is_side_by_side = "forest" not in settings.models and largest * core_count() <= _ROWS_IN_FLIGHT
    # Threads would undo each other's filters.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        list(map_one_core_each(fit, longest_first) if is_side_by_side else map(fit, longest_first))
    return [record for work in works for record in work.records(month)]


def _works(
    posts: pd.DataFrame, labels: np.ndarray, month: str, plan: Plan, settings: ContentSettings
) -> Iterator[_Work]:
    keys = posts["post_key"].to_numpy()
    for seed in dict.fromkeys(settings.seeds):
        splitter = Splitter(posts, seed, settings)
        for experiment in plan.experiments(month):
            split = splitter.split(experiment)
            counts = {
                f"{side}_{name}_posts": len(pd.unique(keys[rows[labels[rows] == label]]))
                for side, rows in (("train", split.train), ("test", split.test))
                for name, label in (("io", 1), ("control", 0))
            }
            yield _Work(seed, experiment, split, counts)


def _shortage(counts: dict[str, int], settings: ContentSettings) -> str | None:
    for name, label in (("io", "IO"), ("control", "control")):
        if not counts[f"test_{name}_posts"]:
            return f"no {label} posts to test on"
    if min(counts["train_io_posts"], counts["train_control_posts"]) < settings.min_train_posts:
        return "fewer posts to train on than content.min_train_posts"
    return None


def _fit_together(table: pa.Table, labels: np.ndarray, settings: ContentSettings, works: list[_Work]) -> None:
    """Experiments with the same training rows. Those of their variants that have the same features share a fit."""
    first, tested = works[0], np.sort(pd.unique(np.concatenate([work.split.test for work in works])))
    train, test, train_labels = Rows(table.take(first.split.train)), Rows(table.take(tested)), labels[first.split.train]
    variants = [(work, *entry) for work in works for entry in feature_sets(work.experiment, settings).items()]
    needed = {group for _, _, groups in variants for group in groups}
    builder = FeatureBuilder(settings, needed, first.seed, first.experiment.task == "5").fit(train, train_labels)
    train_blocks, test_blocks = builder.transform(train), builder.transform(test)
    for name in settings.models:
        fits: dict[tuple[tuple[str, str], ...], tuple[np.ndarray, np.ndarray]] = {}
        for work, variant, groups in variants:
            training, testing = (
                [block for block in blocks if block.group in groups] for blocks in (train_blocks, test_blocks)
            )
            features = tuple(names_of(training))
            if features not in fits:
                model = MODELS[name](builder).fit(train, training, train_labels)
                fits[features] = model.scores(test, testing), model.importances
            (scores, importances), own = fits[features], work.split.test
            metrics = binary_metrics(labels[own], scores[np.searchsorted(tested, own)])
            result: dict[str, Any] = {"variant": variant, "model": name, "metrics": metrics}
            if variant == MAIN_VARIANT:
                used = [[*feature, float(value)] for feature, value in zip(features, importances, strict=True) if value]
                io_rows = table.select([*_COUNTED, "domain_categories"]).take(own[labels[own] == 1])
                result |= {"importances": used, "lists": builder.lists(), "styles": _styles(io_rows)}
            work.results.append(result)


def _styles(io_rows: pa.Table) -> dict[str, float]:
    counted = (io_rows[name].to_numpy() for name in _COUNTED)
    local = pc.sum(pc.equal(pc.list_flatten(io_rows["domain_categories"]), "local")).as_py() or 0
    return dict(zip(STYLES, [*(float(np.mean(values > 0)) for values in counted), local / len(io_rows)], strict=True))
