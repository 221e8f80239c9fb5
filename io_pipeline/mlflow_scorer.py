"""What `mlflow.pyfunc.load_model` makes of a saved scorer."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from io_pipeline.lake.campaigns import edit_registry, make_campaign
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import Key
from io_pipeline.pipeline.requests import build_now
from io_pipeline.pipeline.tables.scores import account_scores


class SavedScorer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def predict(self, posts: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """From the rows of a plain table to those of `account_scores`, in a home that lasts only for the call."""
        with TemporaryDirectory() as scratch:
            posts.to_parquet(dump := Path(scratch) / "posts.parquet", index=False)
            home = Home.locate(Path(scratch) / "home")
            edit_registry(home, add=[make_campaign("posts", {"role": "unlabelled", "paths": [str(dump)]})])
            lake = Lake(home, {"scores": {"model": str(self.folder)}})
            return build_now(lake, account_scores).versions.cell(account_scores, Key(("posts",))).read()


def _load_pyfunc(data_path: str) -> SavedScorer:
    """MLflow calls this name, with the folder data of the model."""
    return SavedScorer(Path(data_path).resolve().parent)
