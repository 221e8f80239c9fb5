"""Tables, figures and models as the files that MLflow stores."""

import json
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mlflow.pyfunc
import pandas as pd
from mlflow.pyfunc.model import PythonModel

_ROWS_SHOWN = 5000


def write_table(folder: Path, name: str, table: pd.DataFrame) -> str:
    """Parquet is the record. The JSON beside it, whose path is returned, is what MLflow's UI shows."""
    folder.joinpath("tables").mkdir(exist_ok=True)
    with (folder / "tables" / f"{name}.parquet").open("wb") as file:
        table.to_parquet(file, index=False)
    shown = table.head(_ROWS_SHOWN).astype(object)
    rows = [[_shown(value) for value in row] for row in shown.where(shown.notna(), None).to_numpy().tolist()]
    content = {"columns": [str(column) for column in table.columns], "data": rows}
    (folder / "tables" / f"{name}.json").write_text(json.dumps(content, default=str), encoding="utf-8")
    return f"tables/{name}.json"


def _shown(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.6g}") if abs(value) != float("inf") else str(value)
    return value


class _Predictor(PythonModel):
    def __init__(self, predictor: Any) -> None:
        self.predictor = predictor

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        return self.predictor.predict(model_input)


def write_model(folder: Path, predictor: Any) -> None:
    with warnings.catch_warnings(action="ignore"):
        # Naming the requirements saves MLflow from loading the model in a new process to find them.
        mlflow.pyfunc.save_model(
            str(folder / "model"),
            python_model=_Predictor(predictor),
            pip_requirements=[f"io-pipeline=={version('io-pipeline')}"],
        )
