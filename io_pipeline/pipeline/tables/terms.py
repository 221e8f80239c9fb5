"""Each account's words, sites, hours and other terms, from which verdicts and labels are learned."""

from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.database import Database
from io_pipeline.pipeline.declaration import BY_COLLECTION, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts, profiles
from io_pipeline.pipeline.tables.shares import url_shares
from io_pipeline.pipeline.tables.together import collections, open_posts

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.scoring.terms import Terms


def _write_terms(inputs: Inputs, campaigns: list[str], target: Path) -> Facts:
    with open_posts(inputs, campaigns) as database:
        database.attach("profiles", inputs.files(profiles, campaigns))
        database.view("views/accounts")
        database.table("scores/nodes")
        database.table("scores/term_uses", posts_per_account=inputs.settings.scores.posts_per_account)
        database.table("scores/term_names")
        database.write("scores/term_names", target.with_stem("names"))
        accounts = database.write("scores/traced_accounts", target.with_stem("accounts"))
        return {"rows": database.write("scores/account_terms", target), "accounts": accounts}


def as_terms(uses: "pd.DataFrame", names: "pd.DataFrame", accounts: int) -> "Terms":
    """From rows of node, term and uses."""
    from scipy import sparse

    from io_pipeline.scoring.terms import Terms

    entries = uses["uses"].to_numpy("float32"), (uses["node"].to_numpy(), uses["term"].to_numpy())
    return Terms(sparse.csr_array(entries, (accounts, len(names))), names[["kind", "text", "month"]])


def load_terms(cell: Cell) -> "Terms":
    """Its rows are those of the cell's part `accounts`."""
    return as_terms(cell.read(), cell.read("names"), cell.facts["accounts"])


def terms_of_campaigns(inputs: Inputs, campaigns: list[str]) -> Cell:
    data = [inputs.version(one, campaigns) for one in (url_shares, profiles)]
    step = ["terms", inputs.in_precedence(campaigns), inputs.settings.scores.posts_per_account, data]
    return inputs.memo(step, lambda target: _write_terms(inputs, campaigns, target), campaigns)


def terms_of_sentences(database: Database, sentences: "pd.DataFrame") -> "Terms":
    """From rows of node and sentence."""
    database.register("sentences", sentences)
    database.table("scores/sentence_terms", "term_uses")
    database.table("scores/term_names")
    return as_terms(
        database.frame("scores/account_terms"), database.frame("scores/term_names"), sentences["node"].max() + 1
    )


@table(
    BY_COLLECTION,
    "scores",
    inputs=[posts, url_shares, profiles],
    settings=["scores.posts_per_account"],
    campaigns=collections,
)
def account_terms(inputs: Inputs, target: Path) -> Facts:
    """One row per account of a collection and term that describes it: a word, a site, an hour, the day it was made."""
    return _write_terms(inputs, inputs.names, target)
