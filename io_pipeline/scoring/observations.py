"""What several of the tests, and the growth of groups, work out from a collection first."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from io_pipeline.scoring.automation import find_bots
from io_pipeline.scoring.collection import Collection
from io_pipeline.scoring.flashes import mark_flashes
from io_pipeline.scoring.reactions import reactions_in
from io_pipeline.scoring.rhythms import Rhythms, rhythms_of
from io_pipeline.scoring.shifts import batch_circles, interest_circles


@dataclass(frozen=True)
class Observations:
    collection: Collection
    # By node: what a reason calls the account.
    names: np.ndarray
    reactions: pd.DataFrame
    # Those with a time of day, and whether each is in a flash.
    timed_reactions: pd.DataFrame
    bots: pd.DataFrame
    rhythms: Rhythms
    batch_circles: pd.DataFrame
    interest_circles: pd.DataFrame


def observe(collection: Collection) -> Observations:
    accounts = collection.accounts
    reactions = reactions_in(collection)
    rhythms = rhythms_of(collection, reactions)
    return Observations(
        collection=collection,
        names=accounts["account_name"].astype("str").fillna(accounts["account_id"]).to_numpy(object),
        reactions=reactions,
        timed_reactions=mark_flashes(reactions),
        bots=find_bots(collection, reactions),
        rhythms=rhythms,
        batch_circles=batch_circles(collection, rhythms),
        interest_circles=interest_circles(collection, rhythms),
    )
