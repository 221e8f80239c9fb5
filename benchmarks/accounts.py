"""From stored posts to the 45 features of every account, against pandas and textstat."""

import string

import numpy as np
import pandas as pd
import textstat
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.dump_formats import write_formats
from benchmarks.timing import compare, lake_of, timed
from io_pipeline.lookups.clients import REGULAR, is_fake
from io_pipeline.lookups.languages import detect_languages
from io_pipeline.lookups.word_lists import FUNCTION_WORDS
from io_pipeline.pipeline.tables.account_features import read_account_rows
from io_pipeline_tests.inputs import cells_of, inputs_with

_PUNCTUATION = set(string.punctuation)


def _writing(text):
    words = [word for token in text.lower().split() if "://" not in token and (word := token.strip(string.punctuation))]
    return (
        len(text), len(words), len(set(words)), sum(word in ENGLISH_STOP_WORDS for word in words),
        sum(mark in _PUNCTUATION for mark in text), sum(map(len, words)), sum(word in FUNCTION_WORDS for word in words),
        textstat.sentence_count(text), textstat.flesch_reading_ease(text),
    )  # fmt: skip


def with_pandas(files):
    posts = pd.concat(map(pd.read_parquet, files), ignore_index=True)
    names = ["characters", "words", "unique", "stop", "punctuation", "letters", "function", "sentences", "ease"]
    per_post = pd.DataFrame(
        map(_writing, posts["text"].str.replace(r"@\w+", "@user", regex=True)), columns=names
    ).assign(
        mentions=posts["mentions"].map(len),
        reposts=posts["is_repost"],
        fake=posts["client"].map(is_fake),
        regular=posts["client"].isin(REGULAR),
    )
    by_account = posts.sort_values("posted_at").groupby("account_id")
    latest = by_account[
        ["posted_at", "account_created_at", "follower_count", "following_count", "account_description"]
    ].last()
    hours = pd.crosstab(posts["account_id"], posts["posted_at"].dt.hour, normalize="index")
    return pd.concat([per_post.groupby(posts["account_id"]).mean(), hours, latest], axis=1).assign(
        posts=by_account.size(),
        clients=by_account["client"].nunique(),
        language=detect_languages(latest["account_description"]),
    )


def main(folder, seed):
    # For English, textstat downloads a dictionary. For any other language it bundles rules, and caches each word.
    textstat.set_lang("nl")
    [path] = write_formats(folder, 1_000_000, seed, ["plain.parquet"])
    lake = lake_of(folder / "home", {"c": {"paths": str(path)}})
    cells_of(lake, "account_activity")
    detect_languages(["Both sides use this detector, so neither pays for loading it."])
    ours, (features, _) = timed(
        lambda: read_account_rows(inputs_with(lake, "account_habits", "account_clients"), ["c"])
    )
    theirs, expected = timed(lambda: with_pandas([cell.path for cell in cells_of(lake, "posts")]))
    np.testing.assert_allclose(
        features[["tweet_count", "average_tweet_word_count", "retweet_fraction"]],
        expected[["posts", "words", "reposts"]],
    )
    posts = int(features["tweet_count"].sum())
    compare(f"{posts:,} posts, {posts / ours:,.0f} a second", ours, pandas_and_textstat=theirs)
