import math
import random
from collections import Counter
from datetime import UTC, datetime
from itertools import combinations

import numpy as np
import pytest

from io_pipeline.coordination import sweep
from io_pipeline.coordination.sweep import Shares, Sweep
from io_pipeline.errors import UserError

FEBRUARY = 1548979200
HISTOGRAM = "select month, lead_campaign, lead_account, lag_campaign, lag_account, tau, n from co_url_histograms"


def add_shares(space, campaign, shares, role="io"):
    rows = [{"post_id": f"{campaign}{n}", "account_id": account, "posted_at": second, "urls": f"https://a.example/{url}"}
            for n, (account, second, url) in enumerate(shares)]  # fmt: skip
    space.add(campaign, space.write(f"{campaign}.csv", rows), role=role, platform="twitter")


def brute_force(by_campaign):
    counts = Counter()
    ordered = sorted(
        (second, account, name, url) for name, shares in by_campaign.items() for account, second, url in shares
    )
    for (early, lead, lead_campaign, url), (late, lag, lag_campaign, other_url) in combinations(ordered, 2):
        if url == other_url and lead != lag and late - early <= 6000:
            month = f"{datetime.fromtimestamp(late, UTC):%Y-%m}"
            counts[month, lead_campaign, lead, lag_campaign, lag, max(1, math.ceil((late - early) / 60))] += 1
    return counts


@pytest.mark.parametrize("seed", range(4))
def test_histograms_and_edges_agree_with_brute_force(space, seed):
    rng = random.Random(seed)

    def share():
        start = FEBRUARY + rng.choice([-6001, -6000, -61, -1, 0, 28 * 86400 - 30])
        gap = rng.choice([0, 0, 60, 61, 6000, 6001, rng.randrange(7000)])
        return rng.choice(["1", "10", "9", "a", "B", "é"]), start + gap, rng.randrange(3)

    by_campaign = {name: [share() for _ in range(60)] for name in ("x", "y", "z")}
    for (name, shares), role in zip(by_campaign.items(), ("control", "io", "unlabelled"), strict=True):
        add_shares(space, name, shares, role)
    expected = brute_force(by_campaign)
    space.build("coordination.edge_min_co_urls=70", with_pairs=True)
    assert sorted(space.rows(HISTOGRAM)) == sorted((*key, n) for key, n in expected.items())

    near = Counter()
    for (_, _, lead, _, lag, tau), n in expected.items():
        near[min(lead, lag), max(lead, lag)] += n * (tau <= 15)
    edges = {(*pair, n) for pair, n in near.items() if n >= 70}
    assert 0 < len(edges) < len(near)
    assert set(space.rows("select account_a, account_b, co_urls from censored_edges")) == edges


def test_the_ends_of_bins(space):
    gaps = [0, 60, 61, 6000, 6001]
    add_shares(
        space, "c", [share for gap in gaps for share in [("a", FEBRUARY, gap), (f"b{gap}", FEBRUARY + gap, gap)]]
    )
    found = dict(space.build(with_pairs=True).rows("select lag_account, tau from co_url_histograms"))
    assert found == {"b0": 1, "b60": 1, "b61": 2, "b6000": 100}


def test_an_edge_needs_ten_co_urls_within_fifteen_minutes_in_either_direction(space):
    shares = [("a", FEBRUARY + 1000, url) for url in range(10)]
    shares += [("b", FEBRUARY + (100 if url % 2 else 1900), url) for url in range(10)]
    shares += [("c", FEBRUARY + (1901 if url == 0 else 1900), url) for url in range(10)]
    add_shares(space, "c", shares)
    assert space.build(with_pairs=True).rows("select account_a, account_b, co_urls from censored_edges") == [
        ("a", "b", 10)
    ]


def test_a_post_in_two_campaigns_counts_once_for_the_io_one_with_the_links_of_both(space):
    post = {"post_id": "1", "account_id": "a", "posted_at": FEBRUARY}
    later = {"post_id": "2", "account_id": "b", "posted_at": FEBRUARY + 5, "urls": "a.example/1 a.example/2"}
    space.add("aa", space.write("1.csv", [{**post, "urls": "a.example/1"}, later]), role="control", platform="twitter")
    space.add("zz", space.write("2.csv", [{**post, "urls": "a.example/2"}]), platform="twitter")
    assert space.build(with_pairs=True).rows(HISTOGRAM) == [("2019-02", "zz", "a", "aa", "b", 1, 2)]
    assert space.rows("select campaign, post_id from posts order by 2") == [("zz", "1"), ("aa", "2")]


def test_deleted_authors_make_no_pairs(space):
    records = [
        {"id": name, "author": name, "created_utc": FEBRUARY, "body": "https://a.example/1"}
        for name in ("[deleted]", "ann", "bob")
    ]
    space.add("c", space.write("RC.jsonl", records))
    assert space.build(with_pairs=True).rows("select lead_account, lag_account, n from co_url_histograms") == [
        ("ann", "bob", 1)
    ]


def test_too_many_pairs_are_refused_by_url_and_never_dropped(space):
    add_shares(
        space, "c", [(f"u{n}", FEBRUARY + n, "viral") for n in range(50)] + [("a", FEBRUARY, 1), ("b", FEBRUARY, 1)]
    )
    with pytest.raises(UserError, match=r"a\.example/viral \(1,225\).*coordination\.exclude_urls"):
        space.build("coordination.max_pairs=1000", with_pairs=True)
    space.build("coordination.max_pairs=1000", "coordination.exclude_urls=a.example/viral", with_pairs=True)
    assert space.column("select sum(n) from co_url_histograms") == [1]


def test_the_size_of_pieces_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    shares = Shares(rng.integers(0, 5, 2000), rng.integers(0, 50_000, 2000), rng.integers(0, 40, 2000), np.arange(40))

    def rows():
        pieces = list(Sweep(shares, np.arange(60, 6001, 60)).pieces())
        return len(pieces), sorted(row for one in pieces for row in zip(one.lead, one.lag, one.tau, one.n, strict=True))

    _, whole = rows()
    monkeypatch.setattr(sweep, "PAIRS_PER_PIECE", 5000)
    count, pieced = rows()
    assert count > 10 and pieced == whole
