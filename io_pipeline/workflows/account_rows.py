"""Table IV's features, summed from the campaign x month tables."""

import pandas as pd
import pyarrow as pa

from io_pipeline.ingest.tables import attach_additive, attach_memberships, refresh_months
from io_pipeline.lake.lake import Lake
from io_pipeline.lookups.clients import REGULAR, is_fake
from io_pipeline.studies.accounts.features import finish_features


def read_account_rows(lake: Lake, campaigns: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each account's features, and its posts by month and client."""
    tables = ("account_habits", "account_clients")
    for name in campaigns:
        for table in ("account_activity", *tables):
            refresh_months(lake, table, name, lake.months(name))
    with lake.connect() as database:
        attach_memberships(lake, database, campaigns)
        attach_additive(lake, database, campaigns, *tables)
        names = [name for (name,) in database.run("accounts/client_names").fetchall()]
        schema = pa.schema({"client": pa.string(), "is_fake": pa.bool_(), "is_regular": pa.bool_()})
        database.register(
            "clients", pa.table([names, [*map(is_fake, names)], [name in REGULAR for name in names]], schema=schema)
        )
        return finish_features(database.frame("accounts/features")), database.frame("accounts/client_use")
