import shutil

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from io_pipeline.scoring.review.history import changes_between, lasting_ids
from io_pipeline.simulate.scenes import DAY, Scene
from io_pipeline_tests.inputs import cells_of
from io_pipeline_tests.review.people import add, leading_kinds, writers
from io_pipeline_tests.workspace import REAL_DATA, Workspace, needs_real_data


def rescored(space):
    [cell] = cells_of(space.lake(), "account_scores")
    return cell.read()


def test_one_marked_account_finds_the_rest_and_its_model_does_so_in_another_home(space):
    add(space, "c", writers("crowd", 200), writers("troll", 12, "war"), writers("cook", 12, "food"))
    space.cli("mark", "troll0", "--as", "io")
    printed = space.cli("run", "scores")
    assert leading_kinds(space, 11)["troll"] >= 10 and space.column(
        "select count(*) from account_scores where flagged"
    ) == [1]
    assert "learned from 1 io verdict(s)" in printed and "What counts most: " in printed
    assert "would teach most on" in printed and "counts most" not in " ".join(space.result("scores")["notes"])
    assert "resembles the accounts taken for IO" in space.cli("explain", "troll1")

    shutil.rmtree(space.home.lake / "ranked_accounts")
    other = Workspace(space.folder, "other")
    other.add("c", space.folder / "c.csv", role="unlabelled", platform="twitter")
    cells_of(other.lake(f"scores.model={printed.split(', in ')[-1].strip()}"), "account_scores")
    query = "select account_id, score from account_scores where account_id != 'troll0' order by 1"
    assert other.rows(query) == space.rows(query)


@pytest.mark.parametrize("known", ["troll", "elsewhere"])
def test_an_io_campaign_without_controls_changes_the_ranking(space, known):
    add(space, "c", writers("crowd", 200), writers("troll", 12, "war"))
    add(space, "known", writers(known, 3, "war", seed=1), role="io")
    rescored(space)
    assert leading_kinds(space, 12)["troll"] >= 11
    assert "learned from 3 account(s) of known" in space.lake().cell("ranked_accounts", campaign="c").facts["review"][0]


def test_a_takedowns_list_of_users_is_enough(space):
    add(space, "c", writers("crowd", 200), writers("troll", 12, "war"))
    users = [{"userid": f"troll{n}", "user_screen_name": n, "account_creation_date": "2012-01-01"} for n in range(3)]
    space.add("known", space.write("users.csv", users))
    rescored(space)
    assert leading_kinds(space, 12)["troll"] >= 11


def test_organic_verdicts_move_down_those_like_them(space):
    """The marked account writes on two topics, and only one of them is the operation's."""
    both = pd.concat([writers("troll", 1, "war", seed=1), writers("troll", 1, "food", seed=2, posts=24)])
    add(space, "c", writers("crowd", 200), writers("troll", 12, "war")[12:], both, writers("cook", 15, "food"))
    space.cli("mark", "troll0", "--as", "io")
    rescored(space)
    assert leading_kinds(space, 11)["cook"] >= 6
    space.cli("mark", "cook0", "cook1", "cook2", "--as", "organic")
    scores = rescored(space)
    assert leading_kinds(space, 11)["cook"] <= 2
    assert scores.loc[scores["suggested"].notna(), "verdict"].isna().tolist() == [True] * 10


def test_words_of_a_script_without_spaces_are_learned(space):
    def in_han(posts):
        return posts.assign(
            text=["".join(chr(0x4E00 + ord(one)) for one in text if one != " ") for text in posts["text"]]
        )

    add(space, "c", in_han(writers("crowd", 100)), in_han(writers("troll", 12, "war")))
    space.cli("mark", "troll0", "troll1", "troll2", "--as", "io")
    rescored(space)
    assert leading_kinds(space, 9)["troll"] >= 8


@needs_real_data
def test_five_marked_accounts_of_a_real_network(space):
    space.add("c", REAL_DATA / "stocks", role="unlabelled")
    labels = pd.read_csv(REAL_DATA / "stocks-labels.csv", dtype=str)
    space.cli("mark", *labels.query("label == 'network'")["account_id"].sample(5, random_state=0), "--as", "io")
    rest = rescored(space).merge(labels).query("verdict.isna()")
    assert average_precision_score(rest["label"] == "network", rest["score"]) > 0.97


def snapshot(**clusters):
    rows = [("p", name, cluster is not None, cluster) for name, cluster in clusters.items()]
    return pd.DataFrame(rows, columns=["platform", "account_id", "flagged", "cluster"]).astype({"cluster": "Int64"})


def test_ids_follow_the_largest_overlap_and_each_change_has_its_name():
    before = snapshot(a=1, b=1, c=1, d=2, e=3, f=3, g=3, h=4, i=None)
    now = snapshot(a=2, b=2, c=2, d=2, e=1, f=1, g=3, h=None, i=1, j=4)
    ids = lasting_ids(now, before, highest_id=7)
    assert ids == {2: 1, 1: 3, 3: 8, 4: 9}
    changes = changes_between(now.assign(cluster=now["cluster"].map(ids)), before)
    assert changes.set_index("account_id")["change"].to_dict() == {
        "d": "merged",
        "g": "joined",
        "h": "no longer flagged",
        "i": "newly flagged",
        "j": "newly flagged",
    }


def test_a_cluster_keeps_its_id_as_data_grow_and_the_run_says_what_is_new(space):
    scene = Scene(0)
    small = scene.pasting_team(5)
    space.write("c/1.csv", pd.concat([scene.strangers(), small]).to_csv(index=False))
    space.add("c", space.folder / "c", role="unlabelled")
    rescored(space)
    assert space.rows("from score_changes") == []
    large = scene.pasting_team(20)
    space.write("c/2.csv", large.assign(posted_at=large["posted_at"] + 7 * DAY).to_csv(index=False))
    assert "since the last scoring of other data, 20 newly flagged" in space.cli("run", "scores")
    assert space.rows("select cluster, accounts from clusters order by 1") == [(1, 5), (2, 20)]

    space.cli("mark", small["account_id"].iloc[0], "--as", "organic")
    rescored(space)
    changes = space.rows("select change, count(*) from score_changes group by 1 order by 1")
    assert changes == [("newly flagged", 20), ("no longer flagged", 1)]
