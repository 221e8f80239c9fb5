"""A user's table of political events."""

from pathlib import Path

import numpy as np
import pandas as pd

from io_pipeline.errors import UserError
from io_pipeline.lake.database import Database
from io_pipeline.lake.user_tables import column_named, read_user_table


def read_events(database: Database, path: Path) -> pd.DataFrame:
    """One row per event: month and significance, which is 1 where the table has no such column."""
    rows = read_user_table(path)
    dates, weights = (
        column_named(rows, ("date", "month", "day", "time")),
        column_named(rows, ("significance", "severity")),
    )
    if not dates or not rows[dates[0] :]:
        raise UserError(f"{path} needs a column named date, and a row for each event.")
    table = pd.DataFrame(rows[dates[0] :]).reindex(columns=range(len(rows[dates[0] - 1]))).fillna("")
    database.register("event_dates", pd.DataFrame({"raw": table[dates[1]], "place": range(len(table))}))
    events = database.frame("content/event_times")
    for raw in events.loc[events["month"].isna(), "raw"]:
        raise UserError(f"{path} has the date {raw!r}, which is unreadable or fits two orders. Write it as YYYY-MM-DD.")
    written = table[weights[1]] if weights else pd.Series("1", table.index)
    events["significance"] = pd.to_numeric(written.str.replace(",", "."), errors="coerce")
    for raw in written[~np.isfinite(events["significance"])]:
        raise UserError(f"{path} has the significance {raw!r}, which is not a number.")
    return events[["month", "significance"]]
