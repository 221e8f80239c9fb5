"""The detector's hot loops and tails, against plain references."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats
from sklearn.metrics.pairwise import cosine_similarity

from io_pipeline.scoring.chance import binomial_surprise, pooled_surprise
from io_pipeline.scoring.lockstep import lockstep
from io_pipeline.scoring.near_duplicates import sign_texts, text_keys
from io_pipeline.scoring.neighbours import incidence, nearest, tf_idf
from io_pipeline.scoring.ties import closest_pairs, weigh_common


def test_surprise_is_the_binomial_tail_and_never_infinite():
    assert binomial_surprise([0, 3], 10, 0.1) == pytest.approx([0, -np.log10(stats.binom.sf(2, 10, 0.1))])
    assert binomial_surprise(5000, 5000, 0.1) == 300


def test_pooled_ties_keep_their_rate_when_all_are_chance():
    strengths = -np.log10(np.random.default_rng(0).random(200_000))
    surprise = pooled_surprise(pd.DataFrame({"node": np.arange(200_000) // 50, "strength": strengths, "audience": 50}))
    assert 0.002 < (surprise >= 2).mean() <= 0.01


def test_the_nearest_accounts_are_those_of_all_cosines():
    rng = np.random.default_rng(0)
    weights = tf_idf(incidence(rng.integers(0, 80, 900), rng.integers(0, 150, 900), 80))
    cosines = cosine_similarity(weights.toarray()) - np.eye(80)
    found = nearest(weights, 3)
    assert found["likeness"].to_numpy().reshape(80, 3) == pytest.approx(-np.sort(-cosines)[:, :3], abs=1e-5)
    assert found["likeness"].to_numpy() == pytest.approx(cosines[found["node"], found["other"]], abs=1e-5)


def test_a_crowd_has_only_a_few_pairs_for_each_account():
    shares = pd.DataFrame({"node": np.arange(50_000), "item": 7})
    assert closest_pairs(shares, 50_000)["node"].value_counts().unique().tolist() == [20]


def test_common_shares_weigh_as_in_a_self_join():
    rng = np.random.default_rng(0)
    shares = pd.DataFrame(rng.integers(0, [20, 40, 1000], (400, 3)), columns=["node", "item", "second"])
    shares = shares.drop_duplicates(["node", "item"]).sort_values(["node", "item"])
    shares["weight"] = rng.random(len(shares))
    joined = shares.merge(shares, on="item").query("node_x != node_y and abs(second_x - second_y) <= 300")
    expected = joined.groupby(["node_x", "node_y"])["weight_x"].sum()
    pairs = expected.index.to_frame(name=["node", "other"])
    assert weigh_common(pairs, shares, shares["weight"].to_numpy(), 300) == pytest.approx(expected.to_numpy())


def test_lockstep_counts_meetings_and_expects_what_the_delays_give():
    """Both share 8 things, an hour or more after each appeared and 5 s apart. Each hour holds 21 such seconds."""
    delays = 3600 * np.arange(1, 9)
    first = pd.DataFrame({"node": 0, "item": range(8), "second": 86400 * np.arange(8) + delays + 1, "delay": delays})
    second = first.assign(node=1, second=first["second"] + 5, delay=delays + 5)
    reactions = pd.concat([first, second], ignore_index=True)
    reactions = reactions.assign(post=reactions.index, holders=2, is_whole_delay=True, spread=3600, resolution=1)
    ties = lockstep(reactions, np.array(["a", "b"])).links
    assert ties[["co_shares", "within_seconds"]].to_numpy().tolist() == [[8, 10]] * 2
    assert ties["expected"].tolist() == pytest.approx([8 * 21 / 3600] * 2)


@pytest.mark.parametrize(
    ("first_letter", "alphabet", "length"), [("a", 26, 90), ("\u0e01", 46, 90), ("\u4e00", 2000, 30)]
)
def test_near_duplicates_group_and_unrelated_texts_do_not(first_letter, alphabet, length):
    rng = np.random.default_rng(0)
    letters = rng.integers(0, alphabet, (3000, length))
    edited = letters[:200].copy()
    edited[:, 12 : 12 + length // 15] = rng.integers(0, alphabet, (200, length // 15))
    texts = ["".join(map(chr, ord(first_letter) + row)) for row in [*letters, *edited, *letters[:50]]]
    keys = text_keys(sign_texts(pa.array(texts))[0])
    assert len(set(keys[:3000])) == 3000 and (keys[3200:] == keys[:50]).all()
    assert (keys[3000:3200] == keys[:200]).mean() > 0.95
