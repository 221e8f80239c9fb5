"""Ranks a collection's accounts: by coordination alone, or fused with what labelled campaigns teach."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import BY_COLLECTION, Key, Read, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.account_features import account_clients, account_habits
from io_pipeline.pipeline.tables.graph import GRAPH_SOURCES
from io_pipeline.pipeline.tables.labels import audit_classes, find_leaks, labelled_campaigns
from io_pipeline.pipeline.tables.post_features import SITE_CATEGORIES, post_features
from io_pipeline.pipeline.tables.ties import account_ties
from io_pipeline.pipeline.tables.together import together
from io_pipeline.pipeline.tables.traces import TRACE_SETTINGS, collections
from io_pipeline.settings import setting_names

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.evaluation.leakage import Leak

BY_COORDINATION = "coordination"
FUSED = "fused"
_ONLY_FOR_THE_GRAPH_STUDY = [
    "campaigns", "models", "encodings", "modes", "seeds", "validation_share", "test_share", "min_accounts",
    "learning_rate", "max_epochs", "patience", "ig_steps",
]  # fmt: skip
_SIGNAL_SETTINGS = [
    *TRACE_SETTINGS,
    *setting_names("graph", without=_ONLY_FOR_THE_GRAPH_STUDY),
    "coordination.bins",
    "encodings",
    "content.top_terms",
    "content.topics",
    "content.min_train_posts",
]


def _teachers(lake: Lake, key: Key) -> list[str]:
    """The labelled campaigns to learn from: none unless there are both roles. Simulated labels never judge real people."""
    names = labelled_campaigns(lake, "scores.campaigns") if lake.settings.scores.use_labels else []
    has_both_roles = len({lake.campaigns[name].role for name in names}) == 2
    is_invented = any(lake.campaigns[name].simulated for name in names)
    has_invented_collection = any(lake.campaigns[name].simulated for name in key.campaigns)
    return names if has_both_roles and (has_invented_collection or not is_invented) else []


def _with_teachers(lake: Lake, key: Key) -> list[str]:
    return [*_teachers(lake, key), *key.campaigns]


def _has_teachers(lake: Lake, key: Key) -> bool:
    return bool(_teachers(lake, key))


@table(
    BY_COLLECTION,
    "scores",
    inputs=[
        account_ties,
        Read(SITE_CATEGORIES.table, SITE_CATEGORIES.campaigns, when=_has_teachers),
        *together(post_features, account_habits, account_clients, campaigns=_with_teachers, when=_has_teachers),
        # The leakage audit often rules the graph out.
        *(Read(source, _with_teachers, when=_has_teachers, is_lazy=True) for source in GRAPH_SOURCES),
    ],
    settings=["scores", *_SIGNAL_SETTINGS],
    campaigns=collections,
    uses_labels=True,
)
def ranked_accounts(inputs: Inputs, target: Path) -> Facts:
    """One row per account of a collection, with its score and reasons: from its ties and, with labels, from six signals."""
    import pandas as pd

    facts: Facts = {"notes": [], "leaks": [], "trials": []}
    ties = inputs.cell(account_ties)
    if not ties.facts.get("accounts"):
        return {**facts, **write_frame(pd.DataFrame(), target), "notes": [f"{inputs.names[0]} has no accounts."]}
    accounts = _by_coordination(ties.read("accounts"))
    facts["notes"] += ties.facts["notes"]
    # The labelled signals all rest on posts.
    has_posts = accounts["posts"] > 0
    parts = [part for _, part in accounts[has_posts].groupby("platform")]
    if labelled := [name for name in inputs.campaigns if name not in inputs.names]:
        leaks = audit_classes(inputs, labelled)
        facts["leaks"] = [asdict(leak) for leak in leaks]
        for place, part in enumerate(parts):
            parts[place], notes, trials = _with_labels(inputs, labelled, part, leaks)
            facts["notes"] += notes
            facts["trials"] += trials
    scores = pd.concat([*parts, accounts[~has_posts]])
    scores = scores.sort_values(["score", "platform", "account_id"], ascending=[False, True, True])
    return {**facts, **write_frame(scores.assign(campaign=inputs.names[0], rank=range(1, len(scores) + 1)), target)}


def _by_coordination(accounts: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    return accounts.assign(
        method=BY_COORDINATION,
        score=accounts["coordination_score"],
        flagged=accounts["is_coordinated"],
        withheld=pd.Series(dtype="str"),
        reasons=accounts["reasons"].map(list),
        **dict.fromkeys(["graph_score", "content_score", "accounts_score"], float("nan")),
    )


def _with_labels(
    inputs: Inputs, labelled: list[str], own: "pd.DataFrame", leaks: list["Leak"]
) -> tuple["pd.DataFrame", list[str], list[Facts]]:
    """For the accounts of one platform. Also returns notes, and each signal's trial."""
    from io_pipeline.evaluation.results import Trial
    from io_pipeline.pipeline.tables.signals import fused_scores
    from io_pipeline.scoring.taints import tainted_by

    [name] = inputs.names
    settings = inputs.settings.scores
    platform = own["platform"].iloc[0]
    places = (platform, "all")
    # What tells the collection from the controls would move its scores off theirs, whoever is in it.
    sides = {name: [name], "the controls": inputs.with_role("control", labelled)}
    unlike = [leak for leak in find_leaks(inputs, sides) if leak.platform in places]
    relevant = [leak for leak in leaks if leak.platform in places] + unlike
    tainted = set() if settings.use_tainted else tainted_by(relevant)
    try:
        fused = fused_scores(inputs, labelled, own, tainted)
    except CannotRun as reason:
        return own, [f"{name} is ranked by coordination alone: {reason}."], []

    left_out = ", ".join(sorted(tainted))
    notes = [str(leak) for leak in unlike]
    if tainted:
        notes.append(f"Because of the leakage audit, these stay out of the score: {left_out}.")
    trials = []
    for signal, metrics in fused.metrics.items():
        parameters = {"weight": fused.weights[signal], "tainted": left_out, "scores.campaigns": labelled}
        where = f"{name} ({platform})"
        trial = Trial(
            "out_of_fold", where, signal, "labelled", "labelled", settings.seed, {"validation": metrics}, parameters
        )
        trials.append(asdict(trial))
    return own.assign(method=FUSED, **fused.accounts), notes, trials
