"""What a study hands back: plain values, for the assets to log and store."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

METRICS_COLUMNS = {
    "run_id": "str", "study": "str", "task": "str", "variant": "str", "model": "str", "train_on": "str",
    "test_on": "str", "month": "str", "seed": "Int32", "split": "str", "metric": "str", "value": "float64",
    "is_headline": "bool",
}  # fmt: skip


@dataclass(frozen=True)
class Period:
    """Test figures for one month or week, which MLflow draws as one step of a curve."""

    month: str
    step: int
    start: pd.Timestamp
    values: dict[str, float]


@dataclass
class Trial:
    """One model fitted for one task and seed."""

    task: str
    variant: str
    model: str
    train_on: str
    test_on: str
    seed: int
    # By split, then by metric.
    metrics: dict[str, dict[str, float]]
    parameters: dict[str, Any] = field(default_factory=dict)
    is_headline: bool = False
    periods: list[Period] = field(default_factory=list)
    # By name, (step, value) pairs.
    curves: dict[str, list[tuple[int, float]]] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    # Has `predict(frame)`.
    predictor: Any = None

    def rows(self) -> list[dict[str, Any]]:
        """As rows of the `metrics` view. Only held-out figures are headlines, and counts and spreads are not."""
        keys = {name: getattr(self, name) for name in ("task", "variant", "model", "train_on", "test_on", "seed")}
        parts = [(None, split, values) for split, values in self.metrics.items()]
        return [
            {
                **keys, "month": month, "split": split, "metric": metric, "value": value,
                "is_headline": self.is_headline and split == "test" and not (isinstance(value, int) or metric.endswith("_sd")),
            }
            for month, split, values in parts + [(period.month, "test", period.values) for period in self.periods]
            for metric, value in values.items()
        ]  # fmt: skip


@dataclass
class Findings:
    """What a study makes of all its trials."""

    # Rows of the `metrics` view beside the trials' own, such as means.
    rows: list[dict[str, Any]] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    # matplotlib figures.
    figures: dict[str, Any] = field(default_factory=dict)
    # The main table as people read it.
    summary: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)
    # Small values that checks and the report read back from the lake.
    facts: dict[str, Any] = field(default_factory=dict)


def with_spread(mean: float, spread: float) -> str:
    return "" if pd.isna(mean) else f"{mean:.3f}" + ("" if pd.isna(spread) else f" ± {spread:.3f}")


def metrics_frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(METRICS_COLUMNS)).astype(METRICS_COLUMNS)
