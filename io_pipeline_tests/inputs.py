"""A builder's inputs outside a run, for tests and benchmarks of the functions that builders call."""

from io_pipeline.pipeline.catalog import TABLES
from io_pipeline.pipeline.declaration import WHOLE, Key, Table
from io_pipeline.pipeline.requests import build_now
from io_pipeline.pipeline.tables.post_features import SITE_CATEGORIES
from io_pipeline.pipeline.tables.together import together
from io_pipeline.settings import sections


def inputs_of(lake, name, month=""):
    """What the builder of that table would be given."""
    return _inputs(lake, TABLES[name], month)


def inputs_with(lake, *names):
    """All campaigns' posts, these tables and every setting."""
    reads = [*together(*(TABLES[name] for name in names)), SITE_CATEGORIES]
    return _inputs(lake, Table("test", "", print, WHOLE, "tables", reads, list(sections()), uses_labels=True), "")


def _inputs(lake, table, month):
    builder = build_now(lake, TABLES["dump_files"])
    return builder.inputs(table, Key(builder.versions.in_precedence(table.campaigns(lake)), month))


def cells_of(lake, name):
    """Builds the table."""
    versions = build_now(lake, TABLES[name]).versions
    return [versions.cell(TABLES[name], key) for key in versions.asset_keys(TABLES[name])]
