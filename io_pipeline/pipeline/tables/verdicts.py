"""The analyst's verdicts on a collection's accounts."""

from pathlib import Path

from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.verdicts import WITHDRAWN, AccountIndex, by_account, read_verdicts
from io_pipeline.pipeline.declaration import BY_COLLECTION, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.terms import account_terms
from io_pipeline.pipeline.tables.together import collections


@table(
    BY_COLLECTION,
    "scores",
    inputs=[account_terms],
    campaigns=collections,
    outside=lambda lake, key: read_verdicts(lake.home),
)
def verdicts(inputs: Inputs, target: Path) -> Facts:
    """One row per account of a collection that is marked io, organic or overt in the home's verdicts.csv."""
    import pandas as pd

    accounts = inputs.cell(account_terms).read("accounts")[["platform", "account_id", "account_name"]]
    index = AccountIndex(accounts.to_numpy() if inputs.outside else ())
    found = {number: account for number, row in enumerate(inputs.outside) if (account := index.find(row))}
    marked = by_account(((account, inputs.outside[number]) for number, account in found.items()), "verdicts.csv")
    rows = [(*account, row["verdict"], row["note"]) for account, row in marked.items() if row["verdict"] != WITHDRAWN]
    frame = pd.DataFrame(rows, columns=["platform", "account_id", "verdict", "note"], dtype="str")
    return {**write_frame(frame, target), "rows_of_file": list(found)}
