"""Simulated teams that must be flagged, and simulated crowds that must not."""

import pandas as pd
import pytest

from io_pipeline.scoring.coordination import judge
from io_pipeline.simulate.scenes import HOUR, MINUTE, Scene
from io_pipeline_tests.scoring.frames import collection_of, judged

SEEDS = range(20)
TEAMS = {
    **{f"{size} who paste texts": lambda scene, size=size: scene.pasting_team(size) for size in (5, 24, 25, 100, 1000)},
    "copies spread over nine hours": lambda scene: scene.pasting_team(20, within_seconds=9 * HOUR),
    "no spaces": lambda scene: scene.pasting_team(20, has_spaces=False),
    "replies in their own words": Scene.replying_team,
    "late reposts in one minute": Scene.boosting_team,
    "links to many sites within minutes": Scene.linking_team,
    "a farm with two posts each": Scene.farm,
    "an office's shift": Scene.office,
    "bots on a timer": Scene.bots,
}


def in_minutes(posts):
    return posts.assign(posted_at=posts["posted_at"] // MINUTE * MINUTE)


@pytest.mark.parametrize("team", TEAMS)
def test_a_team_is_flagged_with_reasons_and_no_stranger_is(team):
    scene = Scene(100)
    accounts = judged(scene.strangers(), TEAMS[team](scene))
    flagged = accounts.groupby("kind")["is_coordinated"].mean()
    assert flagged["operator"] >= 0.85 and flagged["stranger"] == 0
    assert accounts.loc[accounts["is_coordinated"], "reasons"].map(len).min() > 0


def test_a_team_that_fills_its_collection_is_flagged():
    assert judged(Scene(100).pasting_team(30))["is_coordinated"].mean() >= 0.85


def test_two_teams_are_two_clusters():
    scene = Scene(100)
    teams = [scene.pasting_team(20), scene.replying_team()]
    clusters = judged(scene.strangers(), *teams)["cluster"]
    assert sorted(tuple(clusters[team["account_id"]].dropna().unique()) for team in teams) == [(1,), (2,)]


def test_fans_are_not_flagged():
    """With nobody to find, a false-discovery rate of 1% allows a flag in one collection of 100."""
    medians = (30, MINUTE, 5 * MINUTE, 18 * MINUTE, HOUR)
    for seed in SEEDS:
        scene = Scene(seed)
        stars = 10 if seed % 2 else 1
        posts = pd.concat(scene.fans(median, stars, of_links=seed % 4 > 1) for median in medians)
        assert not judged(in_minutes(posts) if seed % 5 == 0 else posts)["is_coordinated"].any(), seed


def test_400_fans_with_notifications_are_not_flagged():
    scene = Scene(100)
    assert not judged(scene.strangers(), scene.fans(MINUTE, size=400))["is_coordinated"].any()


def test_share_buttons_petitions_live_events_and_newcomers_are_not_flagged():
    for seed in SEEDS:
        scene = Scene(seed)
        crowds = [scene.puzzle_players(), scene.signers(), scene.viewers(), scene.newcomers()]
        assert not judged(scene.strangers(), *crowds)["is_coordinated"].any(), seed


def test_those_who_post_several_daily_templates_are_not_flagged():
    scene = Scene(100)
    results = scene.puzzle_players()
    games = [results.assign(text=scene.chain_letter(1)["text"].iloc[0]) for _ in range(5)]
    assert not judged(scene.strangers(), *games)["is_coordinated"].any()


def test_fans_of_a_team_are_not_flagged_with_it():
    scene = Scene(100)
    team = scene.boosting_team(30)
    reposts = team.dropna(subset="reposted_post_id").sample(frac=0.5, random_state=0)
    fans = reposts.assign(
        account_id="fan-" + reposts["account_id"], posted_at=reposts["posted_at"] + 200 * reposts.index
    )
    flagged = judged(scene.strangers(), team, fans).groupby("kind")["is_coordinated"].mean()
    assert flagged.to_dict() == {"fan": 0, "operator": 1, "stranger": 0}


def test_one_day_of_creation_flags_nobody():
    people = Scene(100).strangers()
    numbers = pd.factorize(people["account_id"])[0]
    assert not judged(people.assign(account_created_at=1_600_041_600 + 283 * numbers))["is_coordinated"].any()


def test_one_text_from_500_accounts_is_a_burst_and_flags_nobody():
    scene = Scene(100)
    found = judge(collection_of(scene.strangers(), scene.chain_letter()), 0.01)
    assert found.bursts["accounts"].tolist() == [500] and not found.accounts["is_coordinated"].any()
    assert "500 accounts posted it within 10 minutes" in found.notes[-1]


def test_feeds_are_called_overt_and_rank_between_a_team_and_the_rest():
    scene = Scene(100)
    accounts = judged(scene.strangers(), scene.feeds(), scene.pasting_team(5))
    assert accounts.sort_values("coordination_score")["kind"].tail(11).tolist() == ["feed"] * 6 + ["operator"] * 5
    assert all("publisher's feeds" in reasons[-1] for reasons in accounts.loc[accounts["kind"] == "feed", "reasons"])


def test_an_office_is_called_overt_by_its_names():
    scene = Scene(100)
    team = scene.pasting_team(3)
    names = dict(zip(team["account_id"].unique(), ["RepAlder", "AlderPress", "team_alder"], strict=True))
    found = judge(collection_of(scene.strangers(), team.assign(account_name=team["account_id"].map(names))), 0.01)
    assert found.overt["looks_overt"].str.contains("3 of its 3 names have “alder”").tolist() == [True]


def test_scores_are_graded_and_do_not_depend_on_the_order_of_rows():
    scene = Scene(100)
    posts = pd.concat([scene.strangers(), scene.farm()])
    scores = judged(posts)["coordination_score"]
    assert scores.value_counts().max() <= 3
    assert judged(posts.sample(frac=1, random_state=0))["coordination_score"].tolist() == scores.tolist()
