"""From the months' records to MLflow's trials, Tables 1 and 2, and the figures over time."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import literal, panels
from io_pipeline.evaluation.results import Findings, Period, Trial, with_spread
from io_pipeline.settings import ContentSettings
from io_pipeline.studies.content.regression import OUTCOMES, coefficient_figure, regress
from io_pipeline.studies.content.tasks import MAIN_VARIANT

Record = dict[str, Any]
_SERIES = ["task", "variant", "model", "train_on", "test_on"]
_KEYS = [*_SERIES, "operation", "platform", "month", "start", "seed"]
_FEATURES_DRAWN = 9


def results_table(records: list[Record], settings: ContentSettings) -> pd.DataFrame:
    """One row per experiment and period. `is_in_mean` says whether it has enough IO test posts."""
    results = pd.DataFrame(
        {key: one[key] for key in _KEYS}
        | {"skipped": one.get("skipped", "")}
        | one["counts"]
        | one.get("metrics", {})
        | one.get("styles", {})
        for one in records
    )
    papers = (results["task"] == "3") * results["platform"].map(lambda platform: 500 if platform == "reddit" else 1000)
    results["is_in_mean"] = (results["skipped"] == "") & (
        results["test_io_posts"] >= (settings.min_test_posts or papers)
    )
    return results.sort_values([*_SERIES, "seed", "start"], ignore_index=True)


def trials_of(records: list[Record]) -> Iterator[Trial]:
    """One for each series of months."""
    series: dict[tuple[Any, ...], list[Record]] = {}
    for record in records:
        series.setdefault(tuple(record[key] for key in [*_SERIES, "seed"]), []).append(record)
    origin = pd.Timestamp(min(record["month"] for record in records))
    for (task, variant, model, train_on, test_on, seed), members in sorted(series.items()):
        periods = []
        for record in members:
            start = pd.Timestamp(record["start"])
            months = (start.year - origin.year) * 12 + start.month - origin.month
            values = record["counts"] | record.get("metrics", {"skipped": 1})
            periods.append(
                Period(
                    record["month"], (start - origin).days // 7 + 1 if variant == "weekly" else months, start, values
                )
            )
        parameters = {"first_month": f"{origin:%Y-%m}", "operation": members[0]["operation"]}
        yield Trial(task, variant, model, train_on, test_on, seed, {}, parameters, variant == MAIN_VARIANT, periods)


def _means(results: pd.DataFrame) -> pd.DataFrame:
    monthly = (
        results[results["is_in_mean"]].groupby([*_SERIES, "start"])[[*OUTCOMES, "f1", "auc"]].mean().groupby(_SERIES)
    )
    means = monthly.mean().assign(macro_f1_sd=monthly["macro_f1"].std(), periods=monthly.size())
    return results[_SERIES].drop_duplicates().join(means, on=_SERIES).fillna({"periods": 0}).astype({"periods": int})


def _readable(means: pd.DataFrame) -> pd.DataFrame:
    return means[[*_SERIES, "periods"]].assign(
        **{"macro-F1": list(map(with_spread, means["macro_f1"], means["macro_f1_sd"]))}
    )


def content_findings(records: list[Record], events: pd.DataFrame | None, settings: ContentSettings) -> Findings:
    results = results_table(records, settings)
    means = _means(results)
    shown = _readable(means)
    is_main, is_ladder = shown["variant"] == MAIN_VARIANT, shown["variant"].str.startswith("ladder")
    findings = Findings(summary=shown[is_main].drop(columns="variant").rename(columns={"periods": "months"}))
    findings.tables = {"table_1": findings.summary, "by_month": results, "means": means}
    if is_ladder.any():
        keys = [key for key in _SERIES if key != "variant"]
        ladder = shown[is_ladder].pivot(index=keys, columns="variant", values="macro-F1")
        findings.tables["table_2_ladder"] = ladder.rename_axis(columns=None).reset_index()
    if (~is_main & ~is_ladder).any():
        findings.tables["variations"] = shown[~is_main & ~is_ladder]
    long = means.melt(_SERIES, var_name="metric").dropna()
    findings.rows = long.assign(metric="mean_" + long["metric"], split="test", is_headline=False).to_dict("records")

    main = results[results["variant"] == MAIN_VARIANT]
    for task, rows in main.groupby("task"):
        if (rows["skipped"] != "").all():
            findings.notes.append(f"Task {task} was skipped in every month: {rows['skipped'].mode()[0]}.")
        elif not rows["is_in_mean"].any():
            findings.notes.append(
                f"Task {task} has no month with enough IO test posts for a mean (content.min_test_posts)."
            )
    fitted = main[main["skipped"] == ""]
    findings.figures["performance_over_time"] = _performance_figure(fitted)
    _add_importances(findings, [record for record in records if "importances" in record])
    for model, rows in fitted[fitted["is_in_mean"] & (fitted["task"] != "5")].groupby("model"):
        # Seeds reuse the same month's posts, so they are not separate observations.
        by_month = rows.groupby(["operation", "platform", "task", "month"], as_index=False).mean(numeric_only=True)
        if len(coefficients := regress(by_month, events)):
            findings.tables[f"regression_{model}"] = coefficients
            findings.figures[f"figure_1_regression_{model}"] = coefficient_figure(coefficients)
    return findings


def _performance_figure(fitted: pd.DataFrame) -> Figure:
    figure, axes = panels(len(OUTCOMES), fitted["task"].nunique(), 5, 3)
    for row, (task, rows) in enumerate(fitted.groupby("task")):
        for (operation, platform, model), line in rows.groupby(["operation", "platform", "model"]):
            by_month = line.groupby(pd.to_datetime(line["month"]))[list(OUTCOMES)].mean()
            for panel, outcome in zip(axes[row * len(OUTCOMES) :], OUTCOMES, strict=False):
                panel.plot(by_month[outcome], marker=".", label=literal(f"{operation} ({platform}), {model}"))
                panel.set(title=f"Task {task}: {outcome}", ylim=(0, 1.02))
                panel.tick_params(axis="x", labelrotation=45, labelsize=7)
        axes[row * len(OUTCOMES)].legend(fontsize=7)
    return figure


def _add_importances(findings: Findings, records: list[Record]) -> None:
    keys = ["task", "model", "operation", "platform", "month", "seed"]
    importances = pd.DataFrame(
        ([*(record[key] for key in keys), *entry] for record in records for entry in record["importances"]),
        columns=[*keys, "group", "feature", "importance"],
    )
    findings.tables["feature_importance"] = importances.sort_values("importance", ascending=False, kind="stable")
    findings.tables["top_lists"] = pd.DataFrame(
        {key: one[key] for key in keys} | entry for one in records for entry in one["lists"]
    )
    if importances.empty:
        return
    # The paper draws task 3.
    task = "3" if "3" in set(importances["task"]) else importances["task"].min()
    rows = importances[(importances["task"] == task) & (importances["model"] == importances["model"].min())]
    trends = rows.pivot_table("importance", ["operation", "platform", "month", "seed"], "feature", "mean", fill_value=0)
    figure, axes = panels(3, 3, 4.5, 2.8)
    for panel, feature in zip(axes, trends.mean().nlargest(_FEATURES_DRAWN).index, strict=False):
        for (operation, platform), line in trends[feature].groupby(["operation", "platform"]):
            by_month = line.groupby("month").mean()
            panel.plot(pd.to_datetime(by_month.index), by_month, marker=".", label=literal(f"{operation} ({platform})"))
        panel.set(title=literal(feature), ylabel=f"importance in task {task}")
        panel.tick_params(axis="x", labelrotation=45, labelsize=7)
    axes[0].legend(fontsize=7)
    findings.figures["figure_2_feature_importance"] = figure
