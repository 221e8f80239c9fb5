import pytest
from sklearn.metrics import roc_auc_score

import io_pipeline
from io_pipeline.pipeline.tables.labels import audit_classes
from io_pipeline.simulate.dumps import read_truth
from io_pipeline_tests.inputs import cells_of, inputs_with
from io_pipeline_tests.workspace import REAL_DATA, Workspace, needs_real_data


def test_with_labels_every_account_gets_a_score_and_known_ones_are_marked(space, simulated_dumps):
    folder, campaigns = simulated_dumps
    space.register([one for one in campaigns if one.name.endswith(("-1", "random", "political"))])
    truth = read_truth(folder).set_index("account_id")
    known = truth.query("campaign == 'sim-amber-1'").index[0]
    extra = [
        {"account_id": name, "posted_at": "2019-02-01 10:00:01", "platform": "twitter"} for name in ("newcomer", known)
    ]
    space.add("new", folder / "sim-collection", space.write("extra.csv", extra), role="unlabelled", simulated=True)
    printed = space.cli("run", "scores", "--set", "scores.false_positive_rate=0.02")
    assert "fused" in printed and "not proof" in printed

    scores = io_pipeline.open_home(space.home.root).view("account_scores").set_index("account_id")
    assert set(scores.index) == {*truth.query("campaign == 'sim-collection'").index, "newcomer", known}
    assert scores["score"].between(0, 1).all() and scores["known_as"].dropna().to_dict() == {known: "io"}
    assert "far outside" in scores.loc["newcomer", "withheld"]
    scores = scores.join(truth["is_io"], how="inner")
    assert roc_auc_score(scores["is_io"], scores["score"]) > 0.8
    assert scores.loc[scores["flagged"], "is_io"].mean() > 0.6
    assert all(len(reasons) for reasons in scores.loc[scores["flagged"], "reasons"])
    assert "fairness audit" in space.cli("explain", scores["score"].idxmax())


def test_simulated_labels_never_judge_a_real_collection(space, simulated_dumps):
    space.register([one for one in simulated_dumps[1] if one.name in ("sim-amber-1", "sim-random")])
    space.add(
        "real",
        space.write("p.csv", [{"account_id": "a", "posted_at": "2019-02-01 10:00"}]),
        role="unlabelled",
        platform="twitter",
    )
    cells_of(space.lake(), "scores_study")
    assert space.rows("select account_id, method, flagged from account_scores") == [("a", "coordination", False)]


def causes(space):
    return {leak.cause for leak in audit_classes(inputs_with(space.lake()), list(space.lake().campaigns))}


@pytest.mark.parametrize(
    ("cause", "change"),
    [
        (None, {}),
        ("period", {"posted_at": "2015-01-01 10:00:01"}),
        ("time_precision", {"posted_at": "2019-01-01 10:00"}),
        ("unexpanded_links", {"text": "@ann https://t.co/abcdefghij"}),
        ("missing_client", {"client": ""}),
        ("no_reposts", {"is_repost": False}),
        ("hashed_mentions", {"text": "@" + "aB3+" * 10 + "xyz= https://a.example/1"}),
    ],
)
def test_the_audit_names_each_artefact(space, cause, change):
    for role, differences in (("io", change), ("control", {})):
        usual = {"posted_at": "2019-01-01 10:00:01", "text": "@ann https://a.example/1", "client": "web"}
        rows = [
            {"post_id": n, "account_id": f"{role}{int(n**0.4)}", "is_repost": n % 2 == 0, **usual, **differences}
            for n in range(100)
        ]
        space.add(role, space.write(f"{role}.csv", rows), role=role)
    assert causes(space) == {cause} - {None}


@needs_real_data
def test_the_audit_on_real_data(tmp_path):
    twitter, reddit = Workspace(tmp_path, "twitter"), Workspace(tmp_path, "reddit")
    for space, io, controls in [
        (twitter, "twitter/ira.parquet", "twitter/organic.parquet"),
        (reddit, "reddit/ira", "reddit/random"),
    ]:
        space.add("io", REAL_DATA / io)
        space.add("controls", REAL_DATA / controls, role="control")
    assert causes(twitter) >= {"unexpanded_links", "no_reposts"}
    assert causes(reddit) == {"capped_history"}
