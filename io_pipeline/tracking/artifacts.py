"""Tables, figures and models as the files that MLflow stores."""

import json
import shutil
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mlflow.pyfunc
import pandas as pd
from mlflow.models import Model
from mlflow.pyfunc.model import PythonModel

_ROWS_SHOWN = 5000
_SCORER_DATA = "data"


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


def _requirements() -> list[str]:
    """Naming them saves MLflow from loading the model in a new process to find them."""
    return [f"io-pipeline=={version('io-pipeline')}"]


def write_scorer(folder: Path, files: list[Path], card: dict[str, Any]) -> None:
    """An MLflow model of data files alone. The code that reads them is the reader's own io-pipeline.

    `save_model` would spend half a second of each turn of a review on listing the installed packages.
    """
    (data := folder / "model" / _SCORER_DATA).mkdir(parents=True)
    for file in files:
        shutil.copyfile(file, data / file.name)
    (folder / "model" / "requirements.txt").write_text("\n".join(_requirements()))
    model = Model(metadata=card)
    mlflow.pyfunc.add_to_model(model, loader_module="io_pipeline.mlflow_scorer", data=_SCORER_DATA)
    model.save(str(folder / "model" / "MLmodel"))


def write_model(folder: Path, predictor: Any) -> None:
    with warnings.catch_warnings(action="ignore"):
        mlflow.pyfunc.save_model(
            str(folder / "model"),
            python_model=_Predictor(predictor),
            pip_requirements=_requirements(),
        )
