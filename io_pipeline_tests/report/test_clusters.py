"""The cluster views and `explain --cluster`, against what was planted."""

from datetime import date, datetime, timedelta

import pytest

from io_pipeline.report.calendar import Wave, bars, waves
from io_pipeline.report.phrases import about, excerpt
from io_pipeline.scoring.labelled.habit_words import TOLD_HABITS, habit_in_words
from io_pipeline.studies.accounts.features import FEATURES
from io_pipeline_tests.report.planted import TEAM, WAVES


def test_the_cluster_is_the_team(planted):
    assert planted.column("select account_id from account_scores where cluster is not null order by 1") == TEAM


def test_whom_they_amplified_and_targeted(planted):
    assert planted.rows("select relation, name, account_id, accounts, reposts, replies from cluster_targets") == [
        ("amplified", "ministry", "900", 12, 240, 0),
        ("targeted", "opposition", "901", 8, 0, 160),
    ]


def test_what_they_pushed(planted):
    leading = planted.frame("from cluster_content where rank = 1").set_index("kind")
    assert leading.loc["hashtag", ["item", "accounts", "posts", "other_accounts"]].tolist() == ["bread", 12, 240, 0]
    assert leading.loc["site", "item"] == "front.example"
    assert leading.loc["text", "item"].startswith("Bread & roses") and leading.loc["text", "posts"] == 120


def test_when_they_acted(planted):
    assert planted.rows("select started_at, kind, accounts, seconds from cluster_acts order by 1 limit 2") == [
        (datetime(2019, 3, 4, 2, 10, 1), "repost", 12, 33),
        (datetime(2019, 3, 4, 5, 10, 1), "reply", 8, 21),
    ]
    assert planted.rows("select distinct posts, joint_acts from cluster_days where posts > 0") == [(32, 3)]
    made = planted.rows("select day::varchar, accounts_created from cluster_days where accounts_created > 0")
    assert made == [(day, 6) for day in WAVES]
    # Four weeks of each working day.
    expected = [(weekday, hour, 4 * posts) for weekday in range(1, 6) for hour, posts in ((2, 12), (5, 8), (8, 12))]
    assert planted.rows("select weekday, hour, posts from cluster_hours where posts > 0 order by all") == expected


def test_what_they_have_in_common(planted):
    traces = planted.frame("from cluster_traces").set_index("trace")
    # 66 pairs have 20 reposts, 28 have 20 replies, and 15 have each of the two days.
    assert traces.loc[["repost", "reply", "creation"], "matches"].tolist() == [1320, 560, 30]
    assert traces.loc["creation", "expected_matches"] < 1
    assert planted.column("select max(things_in_common) from cluster_links") == [60]


def test_explain_tells_the_brief(planted):
    printed = planted.cli("explain", "--cluster", "1")
    for fact in [
        "It has 12 accounts, all flagged. They made 640 posts from 2019-03-04 to 2019-03-29.",
        "2 waves: 6 on 2018-11-05 and 6 on 2019-01-14",
        "amplified @ministry (240 times)",
        "targeted @opposition (160 times)",
        "100% of their posts fall in the eight hours from 01:00 to 09:00 UTC",
        "acted together 60 times",
        "Why they are grouped",
        "not proof",
    ]:
        assert fact in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cluster", "2"], "no cluster 2"),
        (["--cluster", "1", "--campaign", "calm"], "no cluster 1"),
        (["--cluster", "1", "--campaign", "nowhere"], "nowhere"),
        (["t00", "--cluster", "1"], "either"),
        ([], "either"),
    ],
)
def test_explain_refuses(planted, arguments, message):
    assert message in planted.cli("explain", *arguments, status=1)


def test_steady_sign_ups_are_no_wave():
    steady = [(date(2019, 1, 1) + timedelta(3 * step), 1) for step in range(100)]
    assert waves(steady) == []
    assert waves([*steady, (date(2020, 1, 1), 40)]) == [Wave(date(2020, 1, 1), date(2020, 1, 1), 40)]


def test_a_stray_date_is_counted_beside_the_bars():
    drawn = bars([(date(2010, 1, 1), 1), (date(2019, 1, 1), 60), (date(2019, 1, 3), 40)])
    assert (drawn["first"], drawn["counts"], drawn["earlier"], drawn["later"]) == ("2019-01-01", [60, 0, 40], 1, 0)


def test_numbers_and_cuts_read_plainly():
    assert [about(number) for number in (1234, 8.64, 0.001)] == ["1,200", "8.6", "under 0.01"]
    assert excerpt("ab" * 20, 4) == "abab [… 36 more characters]" and excerpt("abcde", 4) == "abcde"


def test_every_habit_has_words_and_a_unit():
    assert set(FEATURES) - set(TOLD_HABITS) == {"language", "description_language"}
    assert habit_in_words("share_in_hour_20", 0.009479, 0.057) == (
        "it makes 0.9% of its posts in the hour from 20:00 UTC, against 5.7% for a typical control"
    )
    assert habit_in_words("followers", 1, 12345) == "it has 1 follower, against 12,345 for a typical control"
