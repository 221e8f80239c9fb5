from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats

from io_pipeline.scoring.calendar import calendar_terms
from io_pipeline.scoring.coordination import judge
from io_pipeline.scoring.fusion import assign_folds, cross_fit, flag, fuse
from io_pipeline.scoring.near_duplicates import text_keys
from io_pipeline.scoring.ties import SCALES, find_ties, poisson_surprise
from io_pipeline.studies.graph.tasks import Part


def shares_of(events):
    """From (nodes, seconds) for each object."""
    rows = [
        (node, 1, key, len(nodes), int(second))
        for key, (nodes, seconds) in enumerate(events)
        for node, second in zip(nodes, seconds, strict=True)
    ]
    return pd.DataFrame(rows, columns=["node", "kind", "object_key", "sharers", "second"])


def collection(rng):
    """300 people who share breaking news, the first 40 keenly. Fans are 280 to 289, and operators 290 to 299."""
    keenness = np.where(np.arange(300) < 40, 10, 1) / 660
    starts = iter(rng.integers(0, 60 * 86400, 10_000))
    news = [(rng.choice(300, 60, False, keenness), next(starts) + rng.exponential(1200, 60)) for _ in range(150)]
    own = [([node], [next(starts)]) for node in rng.integers(0, 300, 9000)]
    fans = [(range(280, 290), next(starts) + rng.uniform(0, 9000, 10)) for _ in range(40)]
    operators = [(range(290, 300), next(starts) + rng.exponential(120, 10)) for _ in range(15)]
    return shares_of(news + own + fans + operators)


def test_operators_are_flagged_and_neither_fans_nor_keen_readers_of_the_news():
    found = judge(
        find_ties(collection(np.random.default_rng(0)), 300, 10**9), list(map(str, range(300))), 0.01
    ).accounts
    assert np.flatnonzero(found["is_coordinated"]).tolist() == list(range(290, 300))
    assert found["coordination_score"][290:].min() > found["coordination_score"][:290].max()
    assert found["cluster"][290:].tolist() == [1] * 10 and found["cluster"][280:290].tolist() == [2] * 10
    assert "no closer than among fans" in found["reason"][280]


def test_counts_equal_brute_force_and_expectations_the_mean_of_shuffles():
    rng = np.random.default_rng(1)
    events = [(rng.choice(60, 3, False), rng.integers(0, 9000, 3)) for _ in range(300)] + [
        ([0, 1], [5000, 5000 + gap]) for gap in (10, 11, 60, 6000, 6001) * 3
    ]
    shares = shares_of(events)
    ties, counts = find_ties(shares, 60, 10**9), Counter()
    for nodes, seconds in events:
        for (a, early), (b, late) in combinations(zip(nodes, seconds, strict=True), 2):
            counts[min(a, b), max(a, b)] += abs(late - early) <= SCALES
    pairs = zip(ties.first, ties.second, strict=True)
    assert ties.counts.tolist() == [counts[pair].tolist() for pair in pairs]

    close = np.array(
        [
            (i, j)
            for _, rows in shares.groupby("object_key")
            for i, j in combinations(rows.index, 2)
            if abs(rows["second"][i] - rows["second"][j]) <= 6000
        ]
    )
    dealt = np.array([rng.permutation(shares["node"].to_numpy())[close] for _ in range(4000)])
    mean = (np.sort(dealt, axis=2) == [0, 1]).all(axis=2).sum(axis=1).mean()
    [planted] = np.flatnonzero((ties.first == 0) & (ties.second == 1))
    assert ties.expected[planted, -1] == pytest.approx(4 * mean, rel=0.06)


def test_surprise_is_the_poisson_tail_and_never_infinite():
    assert poisson_surprise(np.array([3]), np.array([0.5]))[0] == pytest.approx(-np.log10(stats.poisson.sf(2, 0.5)))
    assert 300 < poisson_surprise(np.array([500]), np.array([0.1]))[0] < np.inf


def test_near_duplicates_group_and_unrelated_texts_do_not():
    rng = np.random.default_rng(0)
    vocabulary = rng.integers(0, 2**63, 3000, np.uint64)
    texts = vocabulary[(3000 ** rng.random((3000, 16))).astype(int)]
    edited = texts[:200].copy()
    edited[:, 7] = rng.integers(0, 2**63, 200, np.uint64)
    keys = text_keys(np.arange(3251) * 16, np.concatenate([texts, edited, texts[:50]]).ravel())
    assert len(set(keys[:3000])) == 3000 and (keys[3200:] == keys[:50]).all()
    assert (keys[3000:3200] == keys[:200]).mean() > 0.95


def test_flags_keep_their_rate_in_every_band_of_activity():
    rng = np.random.default_rng(0)
    posts, new_posts = (rng.choice([10, 1000], size) for size in (4000, 20_000))
    flags = flag(rng.normal(new_posts / 300), new_posts, rng.normal(posts / 300), posts, 0.01)
    assert flags.groupby(new_posts)["flagged"].mean().tolist() == pytest.approx([0.01, 0.01], abs=0.005)


def test_a_flag_is_withheld_far_from_the_controls_or_with_too_few():
    flags = flag(np.ones(3), np.array([4, 50, 201]), np.zeros(99), np.linspace(10, 100, 99).astype(int), 0.01)
    assert flags["flagged"].tolist() == [False, True, False] and "10 to 100" in flags["withheld"][2]
    assert "needs 99 controls" in flag(np.ones(1), np.ones(1), np.zeros(98), np.ones(98, int), 0.01)["withheld"][0]


def test_a_signal_that_only_remembers_its_training_accounts_gets_no_weight():
    rng, known = np.random.default_rng(0), Part.of(np.arange(100), np.arange(100, 300))
    truth = np.append(known.labels, [1, 0])

    class Remembers:
        def logits(self, train, scored):
            return np.where(np.isin(scored, train.nodes), 9 * truth[scored], rng.normal(size=len(scored)))

    class Knows:
        def logits(self, train, scored):
            return 3 * truth[scored] + np.sin(scored)

    folds = assign_folds(known.labels, np.array(["x"] * 300), rng.permutation(300))
    fusion = fuse(cross_fit({"remembers": Remembers(), "knows": Knows()}, known, folds, 302), known)
    assert (
        fusion.weights["remembers"] < 0.1 * fusion.weights["knows"]
        and fusion.scores[300] > 0.5 > 0.1 > fusion.scores[301]
    )


def test_calendar_terms_name_a_date_only_in_the_months_that_both_classes_cover():
    posts = pa.table(
        {
            "posted_at": pd.to_datetime(["2016-03-05 11:59", "2016-04-04 23:10", "2016-03-07 00:00"]),
            "month": ["2016-03", "2016-04", "2016-03"],
            "hour_of_day": [11.98, 23.17, None],
            "subreddit": ["cats", "cats", None],
        }
    )
    assert {name: terms.to_pylist() for name, terms in calendar_terms(posts, {"2016-03"}).items()} == {
        "shift": ["the hours after 09:00 UTC on 2016-03-05", None, None],
        "usual_hour": ["weekends at 11:00 UTC", "weekdays at 23:00 UTC", None],
        "subreddit_in_month": ["r/cats in 2016-03", None, None],
    }
