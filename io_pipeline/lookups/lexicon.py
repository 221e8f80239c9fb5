"""An open stand-in for LIWC: Empath's categories, VADER's valences, and classes of function words."""

from collections import defaultdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.lookups.word_lists import FUNCTION_CLASSES, FUNCTION_WORDS

if TYPE_CHECKING:
    import pyarrow as pa


def _rows(package: str, file: str) -> list[list[str]]:
    """Only the packages' word lists are used, as their code handles one text at a time."""
    text = Path(str(distribution(package).locate_file(f"{package}/{file}"))).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines() if line.strip()]


@cache
def lexicon_versions() -> list[str]:
    return [distribution(name).version for name in ("empath", "vaderSentiment")]


@cache
def lexicon_categories() -> list[str]:
    return [*FUNCTION_CLASSES, *sorted({row[0] for row in _rows("empath", "data/categories.tsv")})]


@cache
def lexicon_table() -> "pa.Table":
    """One row per word: its valence from -4 to 4, its categories, and whether it is a stop or function word."""
    import pyarrow as pa
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    valences = {row[0]: float(row[1]) for row in _rows("vaderSentiment", "vader_lexicon.txt")}
    categories = defaultdict(set, {word: {name} for word, name in FUNCTION_WORDS.items()})
    for category, *members in _rows("empath", "data/categories.tsv"):
        for word in members:
            categories[word].add(category)
    words = sorted(valences.keys() | categories.keys() | ENGLISH_STOP_WORDS)
    return pa.table(
        {
            "word": words,
            "valence": [valences.get(word, 0.0) for word in words],
            "categories": [sorted(categories[word]) for word in words],
            "is_stop_word": [word in ENGLISH_STOP_WORDS for word in words],
            "is_function_word": [word in FUNCTION_WORDS for word in words],
        }
    )
