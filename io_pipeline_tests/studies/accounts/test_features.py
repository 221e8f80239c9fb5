import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from io_pipeline.pipeline.tables.account_features import read_account_rows
from io_pipeline.studies.accounts.features import FEATURES, HOURS
from io_pipeline_tests.inputs import inputs_with

PROFILE = {
    "account_id": "ann", "account_created_at": "2019-01-01", "account_language": "en-gb", "following_count": 7,
    "account_description": "Ich schreibe gerne über das Wetter und die Politik",
}  # fmt: skip
POSTS = [
    {**PROFILE, "posted_at": "2019-01-10 03:10", "follower_count": 5, "client": "Twitter for iPhone", "is_repost": False,
     "text": "The cat sat. The cat ran!"},
    {**PROFILE, "posted_at": "2019-02-10 03:59", "follower_count": 6, "client": "Twitter for  Android", "is_repost": True,
     "text": "RT @" + "aB3+" * 10 + "xyz=: beautiful table, indeed https://t.co/abcdefghij"},
    {**PROFILE, "posted_at": "2019-02-11 12:00", "follower_count": 9, "client": "web", "is_repost": False, "text": ""},
]  # fmt: skip


def features(space):
    inputs = inputs_with(space.lake(), "account_habits", "account_clients")
    return read_account_rows(inputs, inputs.names)[0].set_index("account_id")[FEATURES]


def test_all_45_values(space):
    # The second text reads "RT @user: beautiful table, indeed" and a link. Its words have 1, 2, 3, 2 and 2 syllables.
    second_ease = 206.835 - 1.015 * 5 - 84.6 * 10 / 5
    expected = dict.fromkeys(HOURS, 0) | {
        "tweet_count": 3, "account_age": 41.5, "followers": 9, "following": 7, "language": 4 * 26 + 13 + 1,
        "description_length": 50, "description_language": 3 * 26 + 4 + 1, "cumulative_mentions_per_tweet": 1 / 3,
        "average_tweet_length": (25 + 57) / 2, "retweet_fraction": 1 / 3, "share_in_hour_03": 2 / 3, "share_in_hour_12": 1 / 3,
        "average_tweet_word_count": 11 / 2, "average_tweet_unique_words": (4 + 5) / 2, "average_tweet_stopword_count": 3 / 2,
        "average_tweet_punctuation_count": 4 / 2, "average_word_length": (18 + 27) / 11, "average_sentence_length": 11 / 3,
        "average_sentence_complexity": (100 + second_ease) / 2, "function_to_non_function_words_ratio": 2 / 9,
        "no_of_sources": 3, "fraction_of_messages_by_fake_sources": 1 / 3, "fraction_of_messages_by_regular_sources": 1 / 3,
    }  # fmt: skip
    assert len(expected) == 45
    assert features(space.read("p.csv", POSTS, platform="twitter")).loc["ann"].to_dict() == pytest.approx(expected)


def test_features_summed_over_months_equal_those_of_one_month(space):
    by_month = features(space.read("p.csv", POSTS, platform="twitter"))
    at_once = features(
        space.read("p.csv", [{**POSTS[0], "posted_at": "2019-02-01 03:10"}, *POSTS[1:]], platform="twitter")
    )
    pd.testing.assert_frame_equal(by_month, at_once, check_exact=True)


def test_posts_that_two_campaigns_hold_count_once(space):
    alone = features(space.read("p.csv", POSTS, platform="twitter"))
    space.add("d", space.write("d.csv", POSTS[1:]), role="control", platform="twitter")
    pd.testing.assert_frame_equal(features(space.build()), alone)


def test_sparse_accounts_give_finite_or_missing_values(space):
    rows = [{"account_id": name, "posted_at": when, "text": text} for name, when, text in
            [("silent", "2019-01-01", ""), ("emoji", "2019-01-01 10:00", "😀😀"), ("word", "2019-01-01 10:00", "the")]]  # fmt: skip
    found = features(space.read("p.csv", rows))
    assert not np.isinf(found).any().any()
    assert found.loc["silent"].dropna().to_dict() == {"tweet_count": 1}
    assert found.loc["emoji", "average_tweet_word_count"] == 0 and np.isnan(found.loc["emoji", "average_word_length"])


def test_what_reddit_lacks_is_missing(space):
    found = features(
        space.read("RC.jsonl", [{"id": "a", "author": "ann", "created_utc": 1553509237, "body": "Hello there."}])
    ).loc["ann"]
    assert (
        found[["retweet_fraction", "cumulative_mentions_per_tweet", "followers", "no_of_sources", "account_age"]]
        .isna()
        .all()
    )
    assert found["average_tweet_word_count"] == 2


def test_a_clients_stray_spaces_survive_every_reader(space):
    client, when = " Twitter for  iOS", "2019-03-05T10:20:37Z"
    files = {
        "takedown.csv": [{"tweetid": 1, "userid": "a", "tweet_time": when, "tweet_client_name": client}],
        "v1.jsonl": [
            {"id_str": "2", "created_at": when, "user": {"id_str": "b"}, "source": f'<a href="x">{client}</a>'}
        ],
        "v2.jsonl": [{"id": "3", "text": "t", "author_id": "c", "created_at": when, "source": client}],
        "twarc.csv": [{"id": "4", "text": "t", "author_id": "d", "created_at": when, "source": client}],
        "plain.json": json.dumps([{"account_id": "e", "posted_at": when, "client": client}]),
    }
    paths = [space.write(f"d/{name}", content) for name, content in files.items()]
    pq.write_table(
        pa.table({"postid": ["6"], "accountid": ["f"], "post_time": [when], "application_name": [client]}),
        paths[0].with_suffix(".parquet"),
    )
    space.add("c", paths[0].parent)
    assert space.build().column("select client from posts") == [client] * 6


@pytest.mark.parametrize("is_repeated", [False, True])
def test_a_month_taken_in_slices_gives_the_same_features(space, monkeypatch, is_repeated):
    rows = [
        {"account_id": f"a{n % 7}", "posted_at": 1553509237 + 999 * n, "text": "One more. " * n, "follower_count": n}
        for n in range(40)
    ]
    whole = features(space.read("p.csv", rows))
    if is_repeated:
        space.add("copy", space.write("copy.csv", rows[:25]))
        space.build()
    space.lake().cell("account_habits").delete()
    monkeypatch.setattr("io_pipeline.pipeline.tables.account_features.POSTS_PER_SLICE", 4)
    assert features(space).equals(whole) and whole["tweet_count"].sum() == 40
