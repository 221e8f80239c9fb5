"""The evidence behind scores: an account's reasons, its ties, and the posts behind each."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from io_pipeline.errors import UserError
from io_pipeline.lake.database import Database
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.catalog import STUDIES
from io_pipeline.pipeline.versions import study_cell
from io_pipeline.report.phrases import counted

if TYPE_CHECKING:
    import pandas as pd

ACCOUNT = ["campaign", "platform", "account_id"]
PAIR = [*ACCOUNT, "other_platform", "other_account_id"]


@dataclass(frozen=True)
class Evidence:
    # Rows of `account_scores`.
    accounts: "pd.DataFrame"
    # Their ties: first those that their reasons name, and then the strongest.
    ties: "pd.DataFrame"
    # Rows of `co_shares`, the closest first.
    co_shares: "pd.DataFrame"
    latest_posts: "pd.DataFrame"
    # The members of their clusters with which they have most in common.
    partners: "pd.DataFrame"


def records(rows: "pd.DataFrame") -> list[dict[str, Any]]:
    """With None for what is missing."""
    names = list(rows)
    return [
        dict(zip(names, values, strict=True))
        for values in rows.astype(object).where(rows.notna(), None).to_numpy().tolist()
    ]


def in_time_order(co_shares: "pd.DataFrame") -> "pd.DataFrame":
    return co_shares.iloc[co_shares[["posted_at", "other_posted_at"]].min(axis=1).argsort(kind="stable")]


def reasons_of(account: dict[str, Any], ties: int) -> list[str]:
    if len(account["reasons"]):
        return list(account["reasons"])
    if ties:
        return [
            f"It has {counted(ties, 'tie')} to flagged accounts, but shows too little itself to be flagged for that."
        ]
    return ["No test sets it apart."]


def gather(
    database: Database, accounts: "pd.DataFrame", partners: int, posts: int, pairs: "pd.DataFrame | None" = None
) -> Evidence:
    """With so many posts for each of the given pairs, or else for so many partners and all that a reason names."""
    import pandas as pd

    database.register("wanted", accounts[ACCOUNT])
    ties = database.frame("scores/ties_of")
    in_cluster = database.frame("scores/partners_of")
    if pairs is None:
        candidates = pd.concat([ties[PAIR], in_cluster[PAIR]]).drop_duplicates()
        pairs = pd.concat([ties.loc[ties["is_cited"], PAIR], candidates.groupby(ACCOUNT).head(partners)])
    database.register("wanted_pairs", pairs[PAIR].astype("str"))
    co_shares = database.frame("scores/posts_of_pairs", limit=posts)
    return Evidence(accounts, ties, co_shares, database.frame("scores/latest_posts", limit=3), in_cluster)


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
            return gather(database, accounts, partners=5, posts=3)
        pairs = accounts[ACCOUNT].merge(_find(database, other)[ACCOUNT].set_axis(["campaign", *PAIR[3:]], axis=1))
        if pairs.empty:
            raise UserError(f"{account} and {other} are not in the same collection.")
        found = gather(database, accounts, partners=0, posts=2**31, pairs=pairs)
        return Evidence(accounts, found.ties.merge(pairs), found.co_shares, found.latest_posts[:0], found.partners[:0])


def fairness_note(lake: Lake) -> str:
    """What the audit of the score's own text signal found."""
    return study_cell(lake, STUDIES["scores"]).facts.get("fairness", "")
