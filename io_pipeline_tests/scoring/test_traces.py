"""From saved files to traces and scores, through the lake."""

from typing import get_args

import pandas as pd
import pytest

from io_pipeline.pipeline.tables.traces import load_collection
from io_pipeline.scoring.traces import TRACES
from io_pipeline.settings import SharedKind
from io_pipeline.simulate.scenes import Scene
from io_pipeline_tests.inputs import cells_of

SECOND = 1551781237
ORIGINAL = (SECOND * 1000 - 1288834974657) << 22
SENTENCE = "they will never tell you what really happened at the harbour on that night in early"
# For each trace, two posts that have one of its items in common.
PAIRS = {
    "link": [{"urls": "https://a.example/1"}, {"urls": "http://www.a.example/1"}],
    "repost": [{"reposted_post_id": "5"}] * 2,
    "reply": [{"reply_to_post_id": "6"}] * 2,
    "hashtag_sequence": [{"text": "one #a #B #c"}, {"text": "two #A #b #c"}],
    "fast_repost": [{"reposted_post_id": ORIGINAL + n, "reposted_account_id": "star"} for n in (0, 1)],
    "reposted_author": [{"text": f"RT @{name}: {name}", "is_repost": True} for name in ("Ann", "ann")],
    "reply_target": [{"reply_to_account_id": "7"}] * 2,
    "mention": [{"text": "hello @Bob"}, {"text": "@bob bye"}],
    "hashtag": [{"text": "#Solo"}, {"text": "so #solo"}],
    "subreddit": [{"subreddit": "Cats"}, {"subreddit": "cats"}],
    "domain": [{"urls": "https://b.example/1"}, {"urls": "https://b.example/2"}],
    "amplified_account": [{"reply_to_account_id": "amplified_account1"}, {}],
    "text": [{"text": f"{SENTENCE} March 12 @x"}, {"text": f"{SENTENCE.upper()} april!"}],
    "profile_text": [{"account_description": f"{SENTENCE} {n}"} for n in (1, 2)],
    "name_pattern": [{"account_name": "Patriot17"}, {"account_name": "patriot2041"}],
    "client": [{"client": "a program"}] * 2,
    "creation": [{"account_created_at": f"2018-05-06 1{n}:00:01"} for n in (0, 1)],
    "working_hours": [{"posted_at": f"2017-0{n}-01 03:10:01"} for n in (1, 5)],
    "activity": [{"posted_at": f"2016-01-01 {n}:10:01"} for n in (15, 22)],
}


def scored(space, name, content):
    space.add("c", space.write(name, content), role="unlabelled", platform="twitter")
    cells_of(space.lake(), "scores_study")
    return space


def test_each_trace_joins_the_two_accounts_that_have_its_item(space):
    assert list(PAIRS) == [trace.name for trace in TRACES] == list(get_args(SharedKind))
    rows = [
        {"account_id": f"{kind}{n}", "posted_at": SECOND + 3 + n, **post}
        for kind, posts in PAIRS.items()
        for n, post in enumerate(posts)
    ]
    [cell] = cells_of(space.read("p.csv", rows, role="unlabelled").lake(), "account_traces")
    collection = load_collection(cell)
    for kind in PAIRS:
        acts = collection.acts[kind]
        holders = collection.accounts["account_id"][acts["node"]].groupby(acts["item"].to_numpy()).agg(set)
        assert {f"{kind}0", f"{kind}1"} in holders.tolist(), kind


def test_two_posts_with_one_link_and_one_text_are_one_co_share(space):
    rows = [{"account_id": n, "posted_at": SECOND + n, "text": f"{SENTENCE} https://a.example/1"} for n in (0, 1)]
    found = scored(space, "p.csv", rows).rows("select kind, url, gap_seconds from co_shares order by all")
    assert found == [("link", "a.example/1", -1), ("link", "a.example/1", 1)]


def test_notices_and_rounded_ids_make_no_co_shares(space):
    notices = [
        "@ann's account is temporarily unavailable because it violates the Twitter Media Policy. Learn more.",
        "This Tweet from @ann has been withheld in Germany based on local law(s). Learn more.",
        "[ Removed by Reddit on account of violating the content policy. ]",
    ]
    rows = [{"account_id": n, "posted_at": SECOND + n, "text": text} for n in range(3) for text in notices]
    rows += [
        {"account_id": n, "posted_at": SECOND, "text": f"RT @{name}: on {name}", "reposted_post_id": "1.101E+18"}
        for n, name in enumerate(["ann", "bob", "cy"])
    ]
    assert scored(space, "p.csv", rows).rows("from co_shares") == []


def test_an_id_in_scientific_notation_with_all_its_digits_is_that_id(space):
    spellings = ["1120000000000000123", "1.120000000000000123e+18", "1,120000000000000123E+18"]
    rows = [{"account_id": n, "posted_at": SECOND + n, "reposted_post_id": one} for n, one in enumerate(spellings)]
    assert scored(space, "p.csv", rows).column("select reposted_post_id from posts") == [spellings[0]] * 3
    assert space.column("select count(*) from co_shares") == [6]


def test_strangers_with_a_daily_link_do_not_meet_at_midnight(space):
    """Each posts its site's address all day, so that its first share of each day comes just after midnight."""
    seconds = [SECOND + 540 * step + 61 * n for step in range(1600) for n in range(4)]
    rows = [{"account_id": n % 4, "posted_at": second, "urls": "a.example"} for n, second in enumerate(seconds)]
    assert scored(space, "p.csv", rows).column("select flagged from account_scores") == [False] * 4


def test_fans_in_whole_minutes_are_not_flagged_where_the_file_claims_seconds(space):
    fans = Scene(0).fans(40 * 60, of_links=True)
    fans["posted_at"] = pd.to_datetime(fans["posted_at"] // 60 * 60, unit="s")
    assert set(scored(space, "p.parquet", fans.to_parquet()).column("select flagged from account_scores")) == {False}


@pytest.mark.parametrize("posted_at", ["2019-03-01 10:00:01", "2019-03-01"])
@pytest.mark.parametrize("size", [1, 30])
def test_a_run_that_flags_nobody_says_what_it_could_not_have_seen(space, size, posted_at):
    scored(space, "p.csv", [{"account_id": n, "posted_at": posted_at} for n in range(size)])
    assert space.column("select count(*) from account_scores where score > 0 and score < 0.5") == [size]
    note = space.result("scores")["notes"][0]
    assert "no date of creation" in note and ("no time of day" in note) == (len(posted_at) == 10)


def test_profiles_without_posts_are_scored_and_join_their_farm(space):
    farm = Scene(0).farm()
    made = pd.to_datetime(farm["account_created_at"].head(3) + 1, unit="s")
    profiles = [
        {"userid": f"unused{n}", "user_screen_name": f"n{n}", "account_creation_date": one, "follower_count": 0}
        for n, one in enumerate([*made, "2012-01-01"])
    ]
    files = space.write("farm.csv", farm.to_csv(index=False)), space.write("users.csv", profiles)
    space.add("c", *files, role="unlabelled", platform="twitter")
    cells_of(space.lake(), "scores_study")
    assert space.column("select flagged from account_scores where posts = 0 order by account_id") == [1, 1, 1, 0]


def test_a_collection_of_profiles_alone_is_scored(space):
    profiles = [{"userid": n, "user_screen_name": f"n{n}", "account_creation_date": "2012-01-01"} for n in range(3)]
    assert scored(space, "users.csv", profiles).column("select flagged from account_scores") == [False] * 3


def test_bursts_overt_clusters_and_slow_ties_reach_the_user(space):
    scene = Scene(0)
    letter = scene.chain_letter()
    team = scene.pasting_team(5, within_seconds=9 * 3600)
    scored(space, "p.csv", pd.concat([scene.strangers(), scene.feeds(), team, letter]).to_csv(index=False))
    assert space.rows("select accounts, text from bursts") == [(500, letter["text"].iloc[0])]
    assert space.rows("select accounts, looks_overt is not null from clusters order by cluster") == [(5, 0), (6, 1)]
    assert "same text" in space.cli("explain", team["account_id"].iloc[0])


def test_a_link_too_viral_to_count_pairs_for_is_still_scored(space):
    rows = [{"account_id": n, "posted_at": SECOND + n, "urls": "a.example/1"} for n in range(50)]
    space.add("c", space.write("p.csv", rows), role="unlabelled")
    assert "coordination cannot run" in space.cli("run", "--set", "coordination.max_pairs=1000")
    assert space.column("select count(*) from account_scores") == [50]
