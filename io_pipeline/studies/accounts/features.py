"""Table IV's features, by group."""

import numpy as np
import pandas as pd

from io_pipeline.lookups.languages import detect_languages

HOURS = [f"share_in_hour_{hour:02d}" for hour in range(24)]
GROUPS = {
    "metadata": [
        "tweet_count", "account_age", "followers", "following", "language", "description_length", "description_language",
        "cumulative_mentions_per_tweet", "average_tweet_length", "retweet_fraction",
    ],
    "temporal": HOURS,
    "stylometry": [
        "average_tweet_word_count", "average_tweet_unique_words", "average_tweet_stopword_count",
        "average_tweet_punctuation_count", "average_word_length", "average_sentence_length",
        "average_sentence_complexity", "function_to_non_function_words_ratio",
    ],
    "source": ["no_of_sources", "fraction_of_messages_by_fake_sources", "fraction_of_messages_by_regular_sources"],
}  # fmt: skip
FEATURES = [name for names in GROUPS.values() for name in names]


def language_code(language: object) -> float:
    """A number from the code's own letters, so it is the same in every run: aa is 1, ab 2, and en 118."""
    letters = str(language).lower().replace("_", "-").partition("-")[0] if isinstance(language, str) else ""
    if not (len(letters) in (2, 3) and letters.isascii() and letters.isalpha()) or letters == "und":
        return np.nan
    value = sum((ord(letter) - ord("a")) * 26**place for place, letter in enumerate(reversed(letters)))
    return 1 + value + (26**2 if len(letters) == 3 else 0)


def finish_features(rows: pd.DataFrame) -> pd.DataFrame:
    """From the rows of accounts/features.sql to platform, account_id, campaign and the 45 numbers."""
    descriptions = [text if isinstance(text, str) else None for text in rows["description"]]
    hours = np.ma.filled(np.ma.vstack([np.zeros((0, 24)), *rows["hours"]]), np.nan)
    finished = rows.assign(
        language=[*map(language_code, rows["language"])],
        description_language=[*map(language_code, detect_languages(descriptions))],
        **dict(zip(HOURS, hours.T, strict=True)),
    )
    return finished[["platform", "account_id", "campaign", *FEATURES]].astype(dict.fromkeys(FEATURES, float))
