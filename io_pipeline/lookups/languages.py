"""A small offline language detector."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

# Of a campaign's posts that must state a language code for the stated ones to be used.
_MIN_CODED_SHARE = 0.9


def detect_languages(texts: Iterable[str | None]) -> list[str | None]:
    """Two-letter codes. A text without a letter has none."""
    import py3langid

    texts = list(texts)
    found = {text: py3langid.classify(text)[0] for text in set(texts) if text and any(map(str.isalpha, text))}
    return [found.get(text or "") for text in texts]


def in_languages(rows: "pa.Table", languages: list[str]) -> "pa.Table":
    """One rule for both classes: the stated language if every campaign gives codes, else the detected one."""
    import pyarrow as pa
    import pyarrow.compute as pc

    codes = pc.utf8_lower(pc.replace_substring_regex(rows["language"], "[-_].*", ""))
    has_code = pc.less_equal(pc.utf8_length(codes), 3).fill_null(False)
    by_campaign = pa.table({"campaign": rows["campaign"], "has_code": has_code}).group_by("campaign")
    if pc.min(by_campaign.aggregate([("has_code", "mean")])["has_code_mean"]).as_py() < _MIN_CODED_SHARE:
        codes = pa.array(detect_languages(rows["text"].to_pylist()), pa.string())
    return rows.filter(pc.is_in(codes, pa.array([code.lower() for code in languages])))
