"""Scores with labelled campaigns, and the model that they leave."""

import pickle
import shutil
import zipfile

import mlflow
import numpy as np
import pandas as pd
import pytest

from io_pipeline.errors import UserError
from io_pipeline.scoring.saved import read_model
from io_pipeline.simulate.scenes import Scene
from io_pipeline.tracking.store import model_folder
from io_pipeline_tests.inputs import cells_of
from io_pipeline_tests.review.people import START, add, writers
from io_pipeline_tests.workspace import Workspace

SCORES = "select * exclude (campaign) from account_scores order by account_id"
WITHOUT_TORCH = "scores: {graph_model: lr}\n"


def collection():
    texts = Scene(0).pasting_team(1)["text"].tolist()[:10]
    team = [(f"team{n}", START + 86400 * day + 2 * n, text) for n in range(15) for day, text in enumerate(texts)]
    team = pd.DataFrame(team, columns=["account_id", "posted_at", "text"])
    return pd.concat([writers("crowd", 100), writers("troll", 8, "war"), team])


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("trained"))
    add(space, "new", collection())
    add(space, "takedown", writers("known", 30, "war"), role="io")
    add(space, "controls", writers("control", 300), role="control")
    for group, topic in {"usual": None, "neighbours": "war"}.items():
        space.write(f"groups/{group}.txt", "\n".join(writers(group, 50, topic)["text"]))
    space.write("home/settings.yaml", WITHOUT_TORCH + "text: {groups: ../groups, reference_groups: usual}")
    space.cli("run", "scores")
    return space


@pytest.fixture
def model(trained, space):
    add(space, "fresh", collection())
    folder = model_folder(trained.lake(), "scores", trained.result("scores")["models"]["new"])
    return shutil.copytree(folder, space.folder / "a colleague's model")


def test_either_question_flags_and_labels_hide_no_tie(trained):
    flagged = dict(trained.rows("select account_id[:4], sum(flagged::int) from account_scores group by 1"))
    assert flagged["team"] == 15 and flagged["trol"] == 8 and flagged["crow"] <= 4
    assert "Posted 10 of the same texts" in trained.cli("explain", "team0")
    assert "resemble the known operations', above all in “war" in trained.cli("explain", "troll0")


def test_the_fairness_audit_is_of_the_scores_own_text_signal(trained):
    assert "neighbours scores high 10.0 times as often" in trained.cli("explain", "troll0")


def test_a_saved_model_gives_the_same_scores_in_a_fresh_home(trained, space, model):
    space.cli("run", "scores", "--set", f"scores.model={model}")
    assert space.rows(SCORES) == trained.rows(SCORES)
    assert not list(space.home.lake.glob("memos/*/*.npz"))
    with pytest.raises(UserError, match=r"Add: --set scores\.posts_per_account=100"):
        cells_of(space.lake(f"scores.model={model}", "scores.posts_per_account=5"), "account_scores")


def test_a_saved_model_by_its_uri(trained, tmp_path):
    copy = Workspace(tmp_path)
    shutil.copytree(trained.home.root, copy.home.root)
    cells_of(copy.lake(f"scores.model=runs:/{trained.result('scores')['models']['new']}/model"), "account_scores")
    assert copy.rows(SCORES) == trained.rows(SCORES)
    for uri, words in (("runs:/0123/model", "Cannot fetch"), ("models:/m/latest", "another model tomorrow")):
        with pytest.raises(UserError, match=words):
            cells_of(copy.lake(f"scores.model={uri}"), "account_scores")


def test_it_is_an_mlflow_model_with_its_threshold_training_data_and_audit(trained, model):
    loaded = mlflow.pyfunc.load_model(str(model))
    card = loaded.metadata.metadata["labelled"]["twitter"]
    assert {one["name"]: one["accounts"] for one in card["training_data"]} == {"takedown": 30, "controls": 300}
    assert card["threshold"]["controls"] == 300 and "neighbours" in card["audit"]["fairness"]["finding"]
    scores = loaded.predict(collection().assign(platform="twitter")).sort_values("account_id")["score"]
    assert scores.tolist() == pytest.approx(trained.column("select score from account_scores order by account_id"))
    with zipfile.ZipFile(model / "data" / "labelled_model.npz") as archive:
        assert b"control7" not in archive.read("json.npy")


class WritesFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_loading_a_model_runs_none_of_its_code(space, model):
    sign = space.folder / "ran"
    (model / "code").mkdir()
    (model / "code" / "theirs.py").write_text(f"open({str(sign)!r}, 'w')")
    (model / "MLmodel").write_text("flavors: {python_function: {loader_module: theirs, code: code}}")
    assert len(cells_of(space.lake(f"scores.model={model}"), "account_scores")[0].read()) == 123
    file = model / "data" / "labelled_model.npz"
    for write in (
        lambda: np.savez(file, json=np.array([WritesFile(sign)])),
        lambda: file.write_bytes(pickle.dumps(WritesFile(sign))),
    ):
        write()
        with pytest.raises(UserError, match=r"Cannot read labelled_model\.npz"):
            cells_of(space.lake(f"scores.model={model}"), "account_scores")
    assert not sign.exists()


def test_a_saved_model_keeps_only_the_signals_that_a_later_collection_allows(space, model):
    add(space, "fresh", collection().assign(posted_at=lambda posts: posts["posted_at"] + 400 * 86400))
    [cell] = cells_of(space.lake(f"scores.model={model}"), "labelled_scores")
    assert "content_score" not in cell.read() and any("not used: " in note for note in cell.facts["notes"])


def test_a_plain_table_loses_the_features_that_taint_the_labels_it_learns_from(space):
    """Only the controls' times lack seconds, and the collection's do too."""

    def in_minutes(posts):
        return posts.assign(posted_at=pd.to_datetime(posts["posted_at"], unit="s").dt.strftime("%Y-%m-%d %H:%M"))

    space.write("home/settings.yaml", WITHOUT_TORCH)
    add(space, "new", in_minutes(writers("crowd", 20)), platform=None)
    add(space, "takedown", writers("known", 12, "war"), role="io")
    add(space, "controls", in_minutes(writers("control", 12)), role="control")
    for use_tainted in (False, True):
        [cell] = cells_of(space.lake(f"scores.use_tainted={use_tainted}"), "labelled_scores")
        fits = read_model(cell.path.with_name("labelled_model.npz"))["packages"]["other"]["scorer"]["fits"]
        assert ("share_within_5_minutes_of_the_last_post" in fits["habits"][0]["uses"]) == use_tainted
