"""Tables V and VI, Gini importance, and Figure 7."""

import pandas as pd

from io_pipeline.evaluation.plots import heat_map, literal, panels
from io_pipeline.evaluation.results import Findings, Trial, with_spread

_FIGURES = ("accuracy", "recall", "precision", "f1", "auc")
_UNSEEN_FIGURES = ["recall", "false_positive_rate", "recall_at_fixed_fpr", "auc", "io_accounts", "control_accounts"]


def accounts_findings(trials: list[Trial]) -> Findings:
    keys = ["task", "variant", "model", "train_on", "test_on"]
    results = pd.DataFrame({key: getattr(one, key) for key in keys} | one.metrics["test"] for one in trials)
    results = results.groupby(keys, sort=False, as_index=False).mean()
    findings = Findings()
    if len(folded := results[results["task"].isin(["V", "VI"])]):
        texts = {name: list(map(with_spread, folded[name], folded[f"{name}_sd"])) for name in _FIGURES}
        shown = folded[["train_on", "variant", "model"]].assign(**texts).rename(columns={"train_on": "campaign"})
        findings.summary = findings.tables["table_v"] = shown[shown["variant"] == "balanced"].drop(columns="variant")
        findings.tables["table_vi_and_unbalanced"] = shown[shown["variant"] != "balanced"]
        means = folded.groupby(keys[:3], sort=False, as_index=False)[list(_FIGURES)].mean()
        findings.tables["means_over_campaigns"] = means
        long = means.melt(keys[:3], var_name="metric")
        findings.rows = long.assign(metric="mean_" + long["metric"], split="test", is_headline=False).to_dict("records")
    if gini := [one.tables["gini_importance"].assign(campaign=one.train_on) for one in trials if one.tables]:
        findings.tables["gini_importance"] = (
            pd.concat(gini).groupby(["campaign", "feature"], sort=False, as_index=False).mean()
        )
    for task in ("unseen_campaign", "unseen_operation"):
        if len(rows := results[results["task"] == task]):
            findings.tables[task] = rows[["train_on", "test_on", *_UNSEEN_FIGURES]]
    if (unseen := findings.tables.get("unseen_campaign")) is not None:
        matrix = unseen.pivot(index="train_on", columns="test_on", values="recall")
        findings.tables["unseen_campaign_matrix"] = matrix.rename_axis(index="(trained on)", columns=None).reset_index()
        figure, axes = panels(2, 1, 7, 5.5)
        heat_map(axes[0], matrix, "(a) Share of a campaign's accounts detected")
        rates = unseen.groupby("train_on")["false_positive_rate"].mean()
        axes[1].barh(list(map(literal, rates.index)), rates)
        axes[1].set(title="(b) False positives on controls never trained on", ylabel="trained on")
        findings.figures["figure_7_unseen_campaigns"] = figure
        if findings.summary.empty:
            findings.summary = unseen.round(3)
    return findings
