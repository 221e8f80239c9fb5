"""The long runs: Figure 3's sweeps, and the search among the 16 subsets of encodings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import panels
from io_pipeline.evaluation.results import Findings, Trial
from io_pipeline.progress import track
from io_pipeline.settings import GraphSettings, SweepSettings
from io_pipeline.studies.graph.study import all_tasks
from io_pipeline.studies.graph.summary import FIGURES, combined_rows, readable, summarise
from io_pipeline.studies.graph.tasks import Design, Task

# Fits a model on the joint graph, or recalls the result of an earlier run.
Fit = Callable[[Task, str, GraphSettings], Trial]


def _renamed(trial: Trial, variant: str) -> Trial:
    return replace(trial, variant=trial.variant.replace("joint", variant))


def sweep_trials(fit: Fit, design: Design, settings: GraphSettings, sweeps: SweepSettings) -> Iterator[Trial]:
    """One setting varies while the other keeps its value."""
    points: list[tuple[str, Any]] = [
        (name, value) for name in ("gamma_max", "k_top") for value in getattr(sweeps, name)
    ]
    for (name, value), task in track(list(product(points, all_tasks(design, settings))), "sweeps"):
        yield _renamed(fit(task, sweeps.model, settings.model_copy(update={name: value})), f"{name}={value:.12g}")


def sweep_findings(trials: list[Trial]) -> Findings:
    summary = summarise(trials)
    points = summary["variant"].str.extract(r"(?P<setting>\w+)=(?P<value>[^,]+)").astype({"value": float})
    table = pd.concat([points, summary], axis=1).sort_values(["setting", "value"], kind="stable")
    tasks = list(dict.fromkeys(summary["task"]))
    figures = {"figure_3_sweeps": _sweep_figure(table, [task for task in tasks if len(task) == 1])}
    figures["appendix_b_subtask_sweeps"] = _sweep_figure(table, [task for task in tasks if len(task) > 1])
    shown = readable(summary[summary["task"].str.len() == 1]).drop(columns=["train_on", "test_on"])
    return Findings(combined_rows(summary), {"sweeps": table}, figures, shown)


def _sweep_figure(table: pd.DataFrame, tasks: list[str]) -> Figure:
    settings = list(dict.fromkeys(table["setting"]))
    figure, axes = panels(len(settings), len(FIGURES), 6, 3.2)
    for panel, ((label, (split, metric)), setting) in zip(axes, product(FIGURES.items(), settings), strict=True):
        rows = table[(table["setting"] == setting) & (table["split"] == split) & (table["metric"] == metric)]
        # Evenly spaced, as the values span orders of magnitude and may include 0 and infinity.
        values = sorted(set(rows["value"]))
        for task in tasks:
            line = rows[rows["task"] == task]
            places = [values.index(value) for value in line["value"]]
            panel.errorbar(places, line["mean"], line["sd"].fillna(0), marker="o", markersize=3, capsize=2, label=task)
        panel.set_xticks(range(len(values)), [f"{value:g}" for value in values])
        panel.set(xlabel=setting, ylabel=label)
    axes[0].legend(ncols=3, fontsize=8)
    return figure


def encoding_trials(fit: Fit, design: Design, settings: GraphSettings) -> Iterator[Trial]:
    """Every subset, and then the best of them once more, as the variant `best encodings`.

    Each seed chooses on its own validation accounts. Those of another seed may be in its test set.
    """
    subsets = [
        list(subset) for size in range(len(settings.encodings) + 1) for subset in combinations(settings.encodings, size)
    ]
    for task, model in track(list(product(all_tasks(design, settings), settings.models)), "encoding search"):
        tried = [fit(task, model, settings.model_copy(update={"encodings": subset})) for subset in subsets]
        yield from (_renamed(trial, f"encodings={trial.parameters['encodings']}") for trial in tried)
        best = max(
            tried, key=lambda trial: (trial.metrics["validation"]["f1"], -trial.metrics["validation"]["log_loss"])
        )
        yield _renamed(best, "best encodings")


def encoding_findings(trials: list[Trial], settings: GraphSettings) -> Findings:
    summary = summarise(trials)
    table = readable(summary[summary["variant"].str.startswith("best")])
    chosen = pd.DataFrame(
        {"task": trial.task, "model": trial.model, "seed": trial.seed, "encodings": trial.parameters["encodings"]}
        for trial in trials
        if trial.variant.startswith("best")
    )

    def usual_choice(task: str, model: str) -> str:
        """The paper's G.E. column: the encodings that at least half of the fits chose."""
        rows = chosen[(chosen["model"] == model) & ((chosen["task"] == task) | (chosen["task"].str[0] == task))]
        return (
            "+".join(name for name in settings.encodings if rows["encodings"].str.contains(name).mean() >= 0.5)
            or "none"
        )

    table["encodings"] = [usual_choice(*pair) for pair in zip(table["task"], table["model"], strict=True)]
    tables = {"table_2": table, "chosen_encodings": chosen, "all_subsets": summary}
    shown = table[table["task"].str.len() == 1].drop(columns=["train_on", "test_on"])
    return Findings(combined_rows(summary), tables, summary=shown)
