"""Fits a scorer on the labelled campaigns, and records what it was fitted on."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from io_pipeline.errors import CannotRun, TooManyPairs
from io_pipeline.evaluation.leakage import Side, compare
from io_pipeline.evaluation.splits import account_ranks, like_platforms
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.user_tables import read_user_text
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.cohorts import cohort_of, inductive_encodings, read_habits
from io_pipeline.pipeline.tables.dumps import profiles
from io_pipeline.pipeline.tables.labels import audit_rows
from io_pipeline.pipeline.tables.shares import url_shares
from io_pipeline.pipeline.tables.terms import terms_of_campaigns, terms_of_sentences
from io_pipeline.pipeline.tables.together import months_of
from io_pipeline.pipeline.tables.traces import TRACE_SETTINGS, load_collection, trace_campaigns
from io_pipeline.pipeline.tables.writer_groups import reference_groups
from io_pipeline.scoring.coordination import judge
from io_pipeline.scoring.labelled.cohort import Choices, Cohort
from io_pipeline.scoring.labelled.fairness import SENTENCES_PER_ACCOUNT, audit_groups, describe_audit, scores_of_writers
from io_pipeline.scoring.labelled.fusion import FOLDS, assign_folds
from io_pipeline.scoring.labelled.package import Package
from io_pipeline.scoring.labelled.scorer import Scorer, fit_scorer
from io_pipeline.scoring.labelled.taints import lacking_in, tainted_by
from io_pipeline.scoring.saved import read_model, write_model

# The graph model is fitted once for each fold, so it takes larger steps, and fewer, than in the study.
_QUICKER_TRAINING = {"learning_rate": 0.005, "max_epochs": 400, "patience": 40}
_MIN_ACCOUNTS = 2 * FOLDS


def _training_accounts(inputs: Inputs, labelled: list[str], platform: str) -> pd.DataFrame:
    """The habits of each class's accounts on the platform or, failing those, from a plain table that names none."""
    habits = read_habits(inputs, labelled)
    is_chosen = pd.Series(False, habits.index)
    for role in ("io", "control"):
        is_alike = like_platforms(
            habits["platform"], habits["campaign"].isin(inputs.with_role(role, labelled)), {platform}
        )
        if is_alike.sum() < _MIN_ACCOUNTS:
            raise CannotRun(f"fewer than {_MIN_ACCOUNTS} IO or control accounts are on {platform}")
        is_chosen |= is_alike
    return habits[is_chosen].reset_index(drop=True)


def train(inputs: Inputs, labelled: list[str], collection: Cohort, side: Side) -> Package:
    """For a collection's accounts on one platform. They decide only what is tainted."""
    settings = inputs.settings.scores
    platform = collection.accounts["platform"].iloc[0]
    habits = _training_accounts(inputs, labelled, platform)
    is_io = habits["campaign"].isin(inputs.with_role("io", labelled))
    rows = audit_rows(inputs, labelled)
    io, controls = (
        Side.of(name, *rows, set(habits["campaign"][is_in]), set(habits["platform"][is_in]))
        for name, is_in in (("the IO campaigns", is_io), ("the controls", ~is_io))
    )
    leaks = list(compare([io, controls], ", ".join(sorted(set(habits["platform"])))))
    # What tells the collection from the controls would move its scores off theirs, whoever is in it.
    tainted = set() if settings.use_tainted else tainted_by([*leaks, *compare([side, controls], platform)])

    cohort = cohort_of(inputs, labelled, habits, terms_of_campaigns(inputs, labelled))
    if "graph" not in tainted and not _has_graphs(cohort, collection):
        tainted.add("graph")
    scorer = _fitted(inputs, labelled, cohort, habits["campaign"], tainted | lacking_in(collection))
    counts = habits["campaign"].value_counts().sort_index()
    return Package(
        scorer=scorer,
        controls=controls.as_data(),
        coordinated_controls=_coordinated_share(inputs, inputs.in_precedence(habits["campaign"][~is_io])),
        training_data=[
            inputs.campaigns[name].model_dump(include={"name", "role", "operation", "released"}) | {"accounts": count}
            for name, count in counts.items()
        ],
        leaks=[asdict(leak) for leak in leaks],
        tainted=sorted(tainted),
        fairness=_audit_fairness(inputs, scorer, habits["campaign"]),
    )


def _has_graphs(*cohorts: Cohort) -> bool:
    try:
        return all(cohort.graph() for cohort in cohorts)
    except TooManyPairs:
        return False


def _fitted(inputs: Inputs, labelled: list[str], cohort: Cohort, campaigns: pd.Series, tainted: set[str]) -> Scorer:
    """It is kept, so that more of the collection's data needs no new fit."""
    seed = inputs.settings.scores.seed
    labels = campaigns.isin(inputs.with_role("io", labelled)).to_numpy(np.int64)
    operations = campaigns.map({name: inputs.campaigns[name].operation_name for name in labelled}).to_numpy(object)
    folds = assign_folds(labels, operations, account_ranks(cohort.accounts, seed))
    io_months, control_months = (set(months_of(inputs, list(campaigns[labels == label].unique()))) for label in (1, 0))
    training = inputs.settings.graph.model_copy(update={"encodings": inductive_encodings(inputs), **_QUICKER_TRAINING})
    choices = Choices(tainted, io_months & control_months, inputs.settings.scores.graph_model, training, seed)

    def build(target: Path) -> Facts:
        write_model(fit_scorer(cohort, labels, folds, choices), target.with_suffix(".npz"))
        return {}

    step = [
        "scorer",
        inputs.version_of(labelled),
        sorted(tainted),
        sorted(set(cohort.accounts["platform"])),
        labels.tolist(),
    ]
    return Scorer(**read_model(inputs.memo(step, build, labelled).path.with_suffix(".npz")))


def _coordinated_share(inputs: Inputs, controls: list[str]) -> float:
    """Of the controls as one collection: those flagged for acting together, in a cluster that does not look overt."""
    settings = inputs.settings.scores

    def build(target: Path) -> Facts:
        traces = inputs.memo(["traces", step], lambda path: trace_campaigns(inputs, controls, path), controls)
        found = judge(load_collection(traces), settings.false_discovery_rate)
        is_covert = found.accounts["is_coordinated"] & ~found.accounts["cluster"].isin(found.overt["cluster"])
        return {"share": float(is_covert.mean())}

    options = [inputs.setting(name) for name in TRACE_SETTINGS]
    step = [options, inputs.version(url_shares, controls), inputs.version(profiles, controls)]
    return inputs.memo(["coordinated", step, settings.false_discovery_rate], build, controls).facts["share"]


def _audit_fairness(inputs: Inputs, scorer: Scorer, campaigns: pd.Series) -> dict[str, Any]:
    """The held-out controls of `text.group_campaigns` against the other controls, and the files of `text.groups`."""
    if "vocabulary" not in scorer.fits:
        return {"finding": "No signal from text is in this score.", "groups": []}
    settings = inputs.settings.text
    is_control = scorer.labels == 0
    audit = audit_groups(scorer.held_out["vocabulary"][is_control], campaigns[is_control], [], settings.max_rate_ratio)
    audit = audit[audit["group"].isin(settings.group_campaigns)]
    lines = [
        (name, line) for name, path in inputs.outside["groups"].items() for line in read_user_text(path).splitlines()
    ]
    sentences = pd.DataFrame([one for one in lines if one[1].strip()], columns=["group", "sentence"])
    if len(sentences):
        # A file may keep each author's sentences together, and may not. Shuffled, all files are alike in that.
        sentences = sentences.sample(frac=1, random_state=0)
        places = sentences.groupby("group").cumcount() // SENTENCES_PER_ACCOUNT
        sentences["node"] = sentences.groupby(["group", places]).ngroup()
        with inputs.connect() as database:
            scores = scores_of_writers(scorer.fits["vocabulary"], terms_of_sentences(database, sentences))
        reference = [name for name in reference_groups(inputs) if name in inputs.outside["groups"]]
        of_files = audit_groups(scores, sentences.groupby("node")["group"].first(), reference, settings.max_rate_ratio)
        audit = pd.concat([audit, of_files]) if len(audit) else of_files
    return {"finding": describe_audit(audit), "groups": audit.to_dict("records")}
