"""The counts are those that shared/data/README.md states."""

import pytest

from io_pipeline_tests.workspace import REAL_DATA, needs_real_data

pytestmark = needs_real_data
CONGRESS = {"account_id": "user_id", "post_id": "id", "posted_at": "time", "client": "source"}


@pytest.mark.parametrize(
    ("path", "columns", "expected"),
    [
        ("takedowns/thailand", {}, {"kept": 21385}),
        ("takedowns/russia", {}, {"kept": 4641}),
        ("takedowns/iran", {}, {"read": 3232, "kept": 3088, "duplicates": 144}),
        ("congress", CONGRESS, {"kept": 23078}),
        ("reddit-transparency", {}, {"kept": 6691, "duplicates": 20}),
        ("reddit/ira", {}, {"kept": 10659}),
        ("formats/cut-off", {}, {"kept": 407, "rejected": 1}),
        ("formats/fivethirtyeight", {}, {"kept": 2925}),
        ("formats/pushshift", {}, {"kept": 58}),
        ("formats/twitter-v1", {}, {"kept": 681}),
        ("formats/twitter-v2/flat.jsonl", {}, {"kept": 100}),
        ("formats/twitter-v2/noflat.jsonl", {}, {"kept": 100}),
        ("formats/twitter-v2/many_urls.jsonl", {}, {"kept": 1}),
        ("formats/twitter-v2/streaming_output_with_error.jsonl", {}, {"kept": 7, "rejected": 1}),
    ],
)
def test_a_sample_gives_its_stated_count(space, path, columns, expected):
    space.add("c", REAL_DATA / path, columns=columns)
    counts = space.build().counts()
    assert counts.items() >= expected.items()
    assert counts.get("rejected", 0) == expected.get("rejected", 0)
    assert space.column("select count(*) from posts") == [expected["kept"]]


def test_co_shares_give_the_counts_of_a_plain_self_join(space):
    columns = {"post_id": "content_id", "posted_at": "timestamp_share", "urls": "object_id"}
    space.add("c", REAL_DATA / "co-shares", columns=columns)
    assert space.build(with_pairs=True).rows(
        """select sum(n), sum(n) filter (tau = 1), sum(n) filter (tau <= 15),
           count(distinct (least(lead_account, lag_account), greatest(lead_account, lag_account))) from co_url_histograms"""
    ) == [(443_850, 6_281, 85_713, 418_826)]


@pytest.mark.parametrize(
    ("name", "posts", "shares", "pairs"),
    [
        ("bdfr", 5, 4, 3), ("pushshift-dumps.csv", 4, 4, 1), ("v2-post-names.jsonl", 3, 2, 0), ("v2-edited.jsonl", 1, 1, 0),
        ("v1-quote.jsonl", 1, 1, 0), ("twarc-pic-x.csv", 1, 0, 0), ("zeeschuimer.ndjson", 3, 4, 2), ("4cat.csv", 3, 4, 2),
        ("snscrape.jsonl", 3, 4, 2), ("twint.csv", 3, 4, 2), ("tcat.csv", 3, 4, 2), ("academictwitter", 3, 3, 3),
        ("bluesky.jsonl", 3, 3, 3), ("telegram.json", 3, 3, 3), ("workbook.xlsx", 3, 3, 3), ("link-forms.csv", 18, 18, 9),
    ],
)  # fmt: skip
def test_sample_exports_need_no_option(space, name, posts, shares, pairs):
    space.add("c", REAL_DATA.parent / "cases" / "dumps" / name)
    space.build()
    found = space.rows(
        """select (select count(*) from posts), (select count(*) from url_shares),
        (select count(*) from url_shares a join url_shares b on a.url = b.url and a.account_id < b.account_id)"""
    )
    assert found == [(posts, shares, pairs)]
