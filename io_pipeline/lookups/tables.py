"""Which lists each feature table needs."""

from io_pipeline.lake.database import Database
from io_pipeline.lake.lake import Lake
from io_pipeline.lookups.domain_lists import domain_lists_fingerprint, domain_table
from io_pipeline.lookups.lexicon import lexicon_fingerprint, lexicon_table

_USE_LEXICON = ("post_features", "account_habits")


def lookups_fingerprint(lake: Lake, table: str) -> list[str]:
    domains = [domain_lists_fingerprint(lake)] if table == "post_features" else []
    return domains + ([lexicon_fingerprint()] if table in _USE_LEXICON else [])


def attach_lookups(lake: Lake, database: Database, table: str) -> None:
    if table in _USE_LEXICON:
        database.register("lexicon", lexicon_table())
    if table == "post_features":
        database.register("domain_lists", domain_table(lake))
