"""What the signals see of some accounts. A collection and the labelled campaigns are described apart, in the same way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from io_pipeline.scoring.terms import Terms
from io_pipeline.settings import GraphSettings

if TYPE_CHECKING:
    from io_pipeline.studies.graph.features import EncodedGraph

KEYS = ["platform", "account_id"]
# One fit of a signal, as plain data. Its entry `uses` lists the features that it rests on.
Fit = dict[str, Any]


@dataclass(frozen=True)
class Cohort:
    # platform, account_id and posts. The other fields have a row for each, in this order.
    accounts: pd.DataFrame
    habits: pd.DataFrame
    terms: Terms
    # Of these accounts' campaigns. It is slow to make, and often ruled out.
    graph: Callable[[], "EncodedGraph"]


@dataclass(frozen=True)
class Choices:
    """What a signal's fit may use, and how."""

    tainted: set[str]
    # The months that both classes cover. Any other date would name a class by how it was collected.
    months: set[str]
    graph_model: str
    graph: GraphSettings
    seed: int


def rows_of(accounts: pd.DataFrame, wanted: pd.DataFrame) -> np.ndarray:
    """Each wanted account as a row of `accounts`, or -1."""
    return pd.MultiIndex.from_frame(accounts[KEYS]).get_indexer(pd.MultiIndex.from_frame(wanted[KEYS]))
