"""Table 2 and its kin: means over seeds, and harmonic means over subtasks."""

from typing import Any

import numpy as np
import pandas as pd

from io_pipeline.evaluation.metrics import harmonic_mean
from io_pipeline.evaluation.results import Trial, with_spread

FIGURES = {"F1 (validation)": ("validation", "f1"), "F1 (test)": ("test", "f1"), "AUC (test)": ("test", "auc")}
_IN_SAMPLE = ", in-sample"


def summarise(trials: list[Trial]) -> pd.DataFrame:
    """One row per variant, task, model and figure, with `mean` and `sd`. Tasks A and B combine their subtasks."""
    rows = pd.DataFrame([row for trial in trials for row in trial.rows()])
    rows = rows[pd.MultiIndex.from_frame(rows[["split", "metric"]]).isin(list(FIGURES.values()))]
    keys = ["variant", "task", "model", "split", "metric", "is_headline"]
    subtasks = (
        rows.groupby([*keys, "train_on", "test_on"], sort=False)["value"].agg(mean="mean", sd="std").reset_index()
    )
    families = subtasks.assign(family=subtasks["variant"].str.replace(_IN_SAMPLE, ""), task=subtasks["task"].str[0])
    combined = []
    for _, group in families.groupby(["family", *keys[1:]], sort=False):
        # In-sample figures are easier, so they are not mixed with the others.
        out_of_sample = group[group["variant"] == group["family"]]
        group = out_of_sample if len(out_of_sample) else group
        mean, sd = harmonic_mean(group["mean"].to_numpy(), group["sd"].to_numpy())
        combined.append({**group.iloc[0][keys], "mean": mean, "sd": sd})
    table = pd.concat([pd.DataFrame(combined), subtasks], ignore_index=True)
    order = table.assign(
        is_subtask=table["task"].str.len(), is_other=~table["is_headline"].groupby(table["variant"]).transform("any")
    )
    return table.loc[order.sort_values(["is_other", "is_subtask", "task"], kind="stable").index].reset_index(drop=True)


def combined_rows(summary: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of tasks A and B for the `metrics` view. A spread is the metric's name with `_sd`."""
    rows: list[Any] = summary[summary["task"].str.len() == 1].to_dict("records")
    return [{**row, "value": row["mean"]} for row in rows] + [
        {**row, "metric": f"{row['metric']}_sd", "value": row["sd"], "is_headline": False}
        for row in rows
        if np.isfinite(row["sd"])
    ]


def readable(summary: pd.DataFrame) -> pd.DataFrame:
    """A row for each task and model, as the paper prints them."""
    names = {pair: name for name, pair in FIGURES.items()}
    shown = summary.assign(
        figure=[names[pair] for pair in zip(summary["split"], summary["metric"], strict=True)],
        text=list(map(with_spread, summary["mean"], summary["sd"])),
    ).fillna({"train_on": "", "test_on": ""})
    keys = ["task", "variant", "model", "train_on", "test_on"]
    return (
        shown[keys]
        .drop_duplicates()
        .merge(shown.pivot(index=keys, columns="figure", values="text")[list(FIGURES)].reset_index())
    )
