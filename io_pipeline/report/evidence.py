"""The evidence behind scores: an account's reasons, its ties, and the posts behind each."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from io_pipeline.errors import UserError
from io_pipeline.lake.database import Database
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.catalog import STUDIES
from io_pipeline.pipeline.versions import study_cell

if TYPE_CHECKING:
    import pandas as pd

ACCOUNT = ["campaign", "platform", "account_id"]
PAIR = [*ACCOUNT, "other_platform", "other_account_id"]


@dataclass(frozen=True)
class Evidence:
    # Rows of `account_scores`.
    accounts: "pd.DataFrame"
    # Their ties, the strongest first.
    ties: "pd.DataFrame"
    # Rows of `co_shares`, the closest first.
    co_shares: "pd.DataFrame"
    latest_posts: "pd.DataFrame"


def gather(
    database: Database, accounts: "pd.DataFrame", ties: int, posts: int, pairs: "pd.DataFrame | None" = None
) -> Evidence:
    """For each account, so many ties, and so many posts behind each of them or of the given pairs."""
    database.register("wanted", accounts[ACCOUNT])
    strongest = database.frame("scores/ties_of", limit=ties)
    database.register("wanted_pairs", (strongest if pairs is None else pairs)[PAIR].astype("str"))
    return Evidence(
        accounts,
        strongest,
        database.frame("scores/posts_of_pairs", limit=posts),
        database.frame("scores/latest_posts", limit=3),
    )


def _find(database: Database, account: str) -> "pd.DataFrame":
    found = database.frame("scores/find_account", account=account)
    if found.empty:
        raise UserError(
            f"No scored account has the id or name {account!r}. Only unlabelled campaigns are scored, by: io-pipeline run scores"
        )
    return found


def explain(lake: Lake, account: str, other: str | None = None) -> Evidence:
    with open_views(lake) as database:
        accounts = _find(database, account)
        if other is None:
            return gather(database, accounts, ties=5, posts=3)
        pairs = accounts[ACCOUNT].merge(_find(database, other)[ACCOUNT].set_axis(["campaign", *PAIR[3:]], axis=1))
        if pairs.empty:
            raise UserError(f"{account} and {other} are not in the same collection.")
        found = gather(database, accounts, ties=2**31, posts=2**31, pairs=pairs)
        return Evidence(accounts, found.ties.merge(pairs), found.co_shares, found.latest_posts[:0])


def fairness_note(lake: Lake) -> str:
    """What the audit of the score's own text signal found."""
    return study_cell(lake, STUDIES["scores"]).facts.get("fairness", "")
