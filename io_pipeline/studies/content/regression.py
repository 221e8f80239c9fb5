"""Equation 1 and Figure 1: what explains the monthly results."""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import literal, panels
from io_pipeline.studies.content.trials import STYLES

OUTCOMES = ("macro_precision", "macro_recall", "macro_f1")
_MIN_RESIDUAL_DEGREES = 5


def _specifications(results: pd.DataFrame, events: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
    """The paper's six regressions. Each adds to the one before, except that the third drops Reddit's rows."""

    def indicators(name: str, values: pd.Series) -> pd.DataFrame:
        return pd.get_dummies(values, name, " ", drop_first=True, dtype=float)

    months = pd.to_datetime(results["month"])
    time = (months - months.mean()).dt.days / max(1, (months.max() - months.min()).days / 2)
    trend = pd.DataFrame({f"time^{power}": time**power for power in range(1, 6)})
    sizes = {
        "log IO posts in training": np.log(results["train_io_posts"]),
        "log IO posts in test": np.log(results["test_io_posts"]),
        "IO share of test posts": results["test_io_posts"] / (results["test_io_posts"] + results["test_control_posts"]),
    }
    campaign = results["operation"] + " (" + results["platform"] + ")"
    x = pd.concat([indicators("campaign", campaign), indicators("task", results["task"])], axis=1).assign(intercept=1.0)
    steps = {"1 baseline": x}
    steps["2 time"] = x = pd.concat([x, indicators("quarter", months.dt.quarter), trend], axis=1)
    if 0 < (results["platform"] == "reddit").mean() < 1:
        steps["3 without Reddit"] = x = x[results["platform"] != "reddit"]
    steps["4 communication"] = x = x.join(results[list(STYLES)].add_prefix("share with "))
    steps["5 data"] = x = x.join(pd.DataFrame(sizes))
    if events is not None:
        by_month = events.groupby("month")["significance"].agg(["size", "mean"]).reindex(results["month"]).fillna(0)
        steps["6 events"] = x.join(by_month.set_axis(results.index).set_axis(["events", "event significance"], axis=1))
    return steps


def _independent(x: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that earlier ones determine, whose coefficients would be arbitrary."""
    kept = ["intercept"]
    for name in x.columns.drop("intercept"):
        if np.linalg.matrix_rank(x[[*kept, name]].to_numpy(float)) > len(kept):
            kept.append(name)
    return x[kept].astype(float)


def regress(results: pd.DataFrame, events: pd.DataFrame | None) -> pd.DataFrame:
    """Least squares with HC1 errors. `results` has one row per experiment and month."""
    rows: list[dict[str, Any]] = []
    for name, columns in _specifications(results, events).items():
        x = _independent(columns)
        for outcome in OUTCOMES if len(x) - x.shape[1] >= _MIN_RESIDUAL_DEGREES else ():
            if results.loc[x.index, outcome].nunique() > 1:
                fit = sm.OLS(results.loc[x.index, outcome], x).fit(cov_type="HC1")
                estimates = zip(x.columns, fit.params, fit.bse, fit.pvalues, strict=True)
                common = {"specification": name, "outcome": outcome, "observations": len(x), "r_squared": fit.rsquared}
                rows += [
                    common | dict(zip(("term", "coefficient", "standard_error", "p_value"), one, strict=True))
                    for one in estimates
                ]
    return pd.DataFrame(rows)


def coefficient_figure(coefficients: pd.DataFrame) -> Figure:
    fullest = coefficients[coefficients["specification"] == coefficients["specification"].max()]
    shown = fullest[~fullest["term"].str.match(r"intercept|quarter |time\^")]
    terms = list(dict.fromkeys(shown["term"]))
    figure, (axes,) = panels(width=8, height=2 + 0.35 * len(terms))
    for offset, (outcome, rows) in enumerate(shown.groupby("outcome")):
        places = [terms.index(term) + 0.2 * (offset - 1) for term in rows["term"]]
        axes.errorbar(rows["coefficient"], places, xerr=1.96 * rows["standard_error"], fmt="o", label=outcome)
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_yticks(range(len(terms)), map(literal, terms))
    axes.set(title=f"Regression {fullest['specification'].iloc[0]}", xlabel="coefficient, with its 95% interval")
    if terms:
        axes.legend()
    return figure
