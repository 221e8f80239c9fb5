"""The rows of `post_features` that a content model reads."""

import pyarrow as pa
import pyarrow.compute as pc

from io_pipeline.ingest.tables import attach_additive, attach_memberships, refresh_months
from io_pipeline.lake.lake import Lake
from io_pipeline.lookups.languages import detect_languages


def read_post_rows(
    lake: Lake, campaigns: list[str], month: str, reddit_kinds: list[str], languages: list[str]
) -> pa.Table:
    """One month's rows in a fixed order, each with the campaign that its account counts for."""
    for name in campaigns:
        refresh_months(lake, "post_features", name, [month])
    with lake.connect() as database:
        attach_memberships(lake, database, campaigns)
        attach_additive(lake, database, campaigns, "post_features", months=[month])
        rows = database.arrow("content/rows", reddit_kinds=reddit_kinds)
    return _in_languages(rows, languages) if languages and len(rows) else rows


def _in_languages(rows: pa.Table, languages: list[str]) -> pa.Table:
    """One rule for both classes: the stated language if every campaign gives codes, else the detected one."""
    stated = pc.utf8_lower(pc.replace_substring_regex(rows["language"], "[-_].*", ""))
    has_code = pc.less_equal(pc.utf8_length(stated), 3).fill_null(False)
    coded_shares = (
        pa.table({"campaign": rows["campaign"], "has_code": has_code})
        .group_by("campaign")
        .aggregate([("has_code", "mean")])
    )
    if pc.min(coded_shares["has_code_mean"]).as_py() < 0.9:
        stated = pa.array(detect_languages(rows["text"].to_pylist()), pa.string())
    return rows.filter(pc.is_in(stated, pa.array([code.lower() for code in languages])))
