"""A home's views as pandas frames, and its review loop, for notebooks."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from io_pipeline.errors import UserError
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import VIEWS, open_views
from io_pipeline.pipeline.marking import mark
from io_pipeline.pipeline.notices import warn_of
from io_pipeline.report.evidence import Evidence, explain


class OpenHome:
    """Each call sees the home as it is then. Only `mark` and `run` write to it."""

    views = VIEWS

    def __init__(self, folder: str | Path | None = None) -> None:
        self._home = Home.locate(folder)
        if not self._home.format_file.exists():
            raise UserError(f"{self._home.root} is not an io-pipeline home.")

    def sql(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> pd.DataFrame:
        """Run DuckDB SQL over the views, with values for its `?` or `$name` marks."""
        lake = Lake(self._home)
        warn_of(lake, query)
        with open_views(lake) as database:
            return database.connection.execute(query, parameters).df()

    def view(self, name: str) -> pd.DataFrame:
        """All rows of one of `views`."""
        if name not in VIEWS:
            raise UserError(f"There is no view {name!r}. The views are {', '.join(VIEWS)}.")
        return self.sql(f"from {name}")

    def explain(self, account: str, other: str | None = None) -> Evidence:
        """The frames behind `io-pipeline explain`."""
        lake = Lake(self._home)
        warn_of(lake, "account_scores")
        return explain(lake, account, other)

    def mark(
        self,
        accounts: str | int | Iterable[str | int] = (),
        verdict: str | None = None,
        note: str = "",
        file: str | Path | None = None,
    ) -> None:
        """As `io-pipeline mark`, for one id or name or for several."""
        listed = accounts if isinstance(accounts, Iterable) and not isinstance(accounts, str) else [accounts]
        mark(Lake(self._home), list(map(str, listed)), verdict, note, Path(file) if file else None)

    def run(self, *targets: str) -> None:
        """As `io-pipeline run`."""
        from io_pipeline.commands import run

        run.main(list(targets), [], [], self._home)
