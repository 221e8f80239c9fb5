"""Runs one month's experiments. Each fit, or refusal, becomes one record."""

import warnings
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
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


def month_records(table: pa.Table, month: str, plan: Plan, settings: ContentSettings) -> list[dict[str, Any]]:
    """`table` has the rows of the month, and of as many earlier ones as the experiments train on."""
    posts = table.select(["campaign", "platform", "account_id", "posted_at", "post_key"]).to_pandas()
    labels = (~posts["campaign"].isin(plan.controls)).to_numpy(np.int64)
    keys = posts["post_key"].to_numpy()

    def records(work: tuple[int, Experiment, Split]) -> list[dict[str, Any]]:
        seed, experiment, split = work
        record: dict[str, Any] = {
            "task": experiment.task,
            "variant": experiment.variant,
            "operation": experiment.operation,
            "platform": experiment.test.platform,
            "train_on": experiment.train.label,
            "test_on": experiment.test.label,
            "month": month,
            "start": f"{experiment.test.start:%Y-%m-%d}",
            "seed": seed,
            "counts": {
                f"{side}_{name}_posts": len(np.unique(keys[rows[labels[rows] == label]]))
                for side, rows in (("train", split.train), ("test", split.test))
                for name, label in (("io", 1), ("control", 0))
            },
        }
        if reason := _shortage(record["counts"], settings):
            return [{**record, "model": model, "skipped": reason} for model in settings.models]
        return [record | result for result in _fits(table, labels, split, experiment, seed, settings)]

    splitters = {seed: Splitter(posts, seed, settings) for seed in settings.seeds}
    works = [
        (seed, one, splitter.split(one)) for seed, splitter in splitters.items() for one in plan.experiments(month)
    ]
    largest = max((len(split.train) + len(split.test) for _, _, split in works), default=0)
    is_side_by_side = "forest" not in settings.models and largest * core_count() <= _ROWS_IN_FLIGHT
    # Threads would undo each other's filters.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return list(chain.from_iterable(map_one_core_each(records, works) if is_side_by_side else map(records, works)))


def _shortage(counts: dict[str, int], settings: ContentSettings) -> str | None:
    for name, label in (("io", "IO"), ("control", "control")):
        if not counts[f"test_{name}_posts"]:
            return f"no {label} posts to test on"
    if min(counts["train_io_posts"], counts["train_control_posts"]) < settings.min_train_posts:
        return "fewer posts to train on than content.min_train_posts"
    return None


def _fits(
    table: pa.Table, labels: np.ndarray, split: Split, experiment: Experiment, seed: int, settings: ContentSettings
) -> Iterator[dict[str, Any]]:
    train, test = Rows(table.take(split.train)), Rows(table.take(split.test))
    train_labels, test_labels = labels[split.train], labels[split.test]
    sets = feature_sets(experiment, settings)
    builder = FeatureBuilder(settings, set().union(*sets.values()), seed, experiment.task == "5").fit(
        train, train_labels
    )
    train_blocks, test_blocks = builder.transform(train), builder.transform(test)
    for name in settings.models:
        # Steps of the ladder that add nothing, or equal the main model, share one fit.
        fits: dict[tuple[tuple[str, str], ...], Any] = {}
        for variant, groups in sets.items():
            training, testing = (
                [block for block in blocks if block.group in groups] for blocks in (train_blocks, test_blocks)
            )
            features = tuple(names_of(training))
            if features not in fits:
                model = MODELS[name](builder).fit(train, training, train_labels)
                fits[features] = binary_metrics(test_labels, model.scores(test, testing)), model.importances
            metrics, importances = fits[features]
            result = {"variant": variant, "model": name, "metrics": metrics}
            if variant == MAIN_VARIANT:
                used = [[*feature, float(value)] for feature, value in zip(features, importances, strict=True) if value]
                result |= {
                    "importances": used,
                    "lists": builder.lists(),
                    "styles": _styles(test.table.filter(test_labels == 1)),
                }
            yield result


def _styles(io_rows: pa.Table) -> dict[str, float]:
    counted = (io_rows[name].to_numpy() for name in ("is_repost", "is_reply", "hashtag_count", "mention_count"))
    local = pc.sum(pc.equal(pc.list_flatten(io_rows["domain_categories"]), "local")).as_py() or 0
    return dict(zip(STYLES, [*(float(np.mean(values > 0)) for values in counted), local / len(io_rows)], strict=True))
