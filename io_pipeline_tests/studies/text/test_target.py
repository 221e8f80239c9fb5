from itertools import product

import dagster as dg
import pytest

from io_pipeline_tests.studies.text.test_parts import SMALL_ENCODER


def sentences(subjects, endings):
    return [f"{subject} {ending}." for subject, ending in product(subjects.split(), endings.split(", "))]


POLITICS = sentences(
    "Moscow Washington Congress Europe Kremlin Berlin",
    "rigged the election, lied to voters, wants a new war, hides the truth",
)
HOME = sentences(
    "Grandma Dad Someone Everybody Nobody Mum", "baked an apple pie, watered the garden, fed the cat, painted the fence"
)


@pytest.fixture
def options(space):
    for name, role, texts in [("io", "io", POLITICS), ("people", "control", HOME)]:
        rows = [
            {"account_id": f"{name}{n % 6}", "posted_at": 1553509237 + n, "text": text} for n, text in enumerate(texts)
        ]
        space.add(name, space.write(f"{name}.csv", rows), role=role)
    space.write(
        "groups/Learners.txt",
        "\r\n".join(sentences("Moscow Paris Madrid Rome", "rigged election again, lied to the voters, wants war")),
    )
    space.write(
        "groups/Natives.txt", "\n".join(sentences("She He", "baked a plum pie, watered the roses, fed the dog"))
    )
    settings = [
        f"text.encoder={SMALL_ENCODER}",
        "text.folds=3",
        "text.repeats=2",
        f"text.groups={space.folder / 'groups'}",
        "text.reference_groups=Natives",
    ]
    return [word for setting in settings for word in ("--set", setting)]


def test_the_audit_warns_of_a_group_that_resembles_the_operation_and_the_mitigation_helps(space, options):
    assert "Learners (unmasked) is falsely flagged" in space.cli("run", "text", *options)
    assert (
        space.column("select min(value) from metrics where study = 'text' and is_headline and metric = 'auc'")[0] > 0.9
    )
    with dg.DagsterInstance.from_config(str(space.home.dagster)) as instance:
        key = dg.AssetCheckKey(dg.AssetKey("text_study"), "groups_are_treated_alike")
        check = instance.get_latest_asset_check_evaluation_record(key).evaluation
    assert not check.passed and check.severity == dg.AssetCheckSeverity.WARN

    printed = space.cli(
        "run", "text", *options, "--set", "text.second_language_groups=Learners", "--set", "text.inverse_penalty=100"
    )
    assert "disjoint by sentence only" in printed
    assert set(space.column("select variant from metrics where is_headline")) == {
        "masked, mitigated",
        "unmasked, mitigated",
    }
    rates = dict(space.rows("select variant, value from metrics where task = 'audit' and test_on = 'Learners'"))
    assert rates["unmasked, mitigated, all"] < rates["unmasked, unmitigated, all"]


def test_a_model_that_cannot_be_had_is_named_with_its_setting(space, options):
    process = space.start(
        "run",
        "text",
        *options,
        "--set",
        "text.encoder=nobody/nothing",
        env={**space.environment, "HF_HUB_OFFLINE": "1"},
    )
    message = process.communicate()[1].splitlines()[-1]
    assert process.returncode == 1 and "nobody/nothing" in message and "text.encoder=FOLDER" in message
