"""How far a collection's accounts resemble known operations: by labelled campaigns, or by a saved model of them."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from io_pipeline.errors import CannotRun, TooManyPairs, UserError
from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import BY_COLLECTION, Key, Read, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.account_features import account_clients, account_habits
from io_pipeline.pipeline.tables.graph import GRAPH_SOURCES
from io_pipeline.pipeline.tables.labels import audit_classes, audit_rows
from io_pipeline.pipeline.tables.teachers import LABELLED_MODEL, has_both_classes, has_model, model_files, teachers
from io_pipeline.pipeline.tables.terms import account_terms
from io_pipeline.pipeline.tables.together import collections, together
from io_pipeline.pipeline.tables.traces import TRACE_SETTINGS
from io_pipeline.pipeline.tables.writer_groups import GROUP_SETTINGS, group_files
from io_pipeline.settings import setting_names

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.evaluation.leakage import Side
    from io_pipeline.scoring.labelled.cohort import Cohort
    from io_pipeline.scoring.labelled.package import Package

_ONLY_FOR_THE_GRAPH_STUDY = [
    "campaigns", "models", "encodings", "modes", "seeds", "validation_share", "test_share", "min_accounts",
    "learning_rate", "max_epochs", "patience", "ig_steps",
]  # fmt: skip
# These shape what the signals see, so a saved model holds only under the values that it was fitted with.
_DESCRIBING_SETTINGS = setting_names(
    "scores.posts_per_account", "scores.graph_encodings", "encodings.random_walk_steps",
    "coordination.bins", "coordination.edge_max_tau", "coordination.edge_min_co_urls",
)  # fmt: skip
_COLUMNS = ["platform", "account_id", "log_odds", "p_value", "flagged", "withheld", "reasons"]


def _is_scored(lake: Lake, key: Key) -> bool:
    return has_both_classes(lake, key) or has_model(lake, key)


def _files(lake: Lake, key: Key) -> dict[str, Any]:
    return {"model": model_files(lake, key), "groups": group_files(lake) if has_both_classes(lake, key) else {}}


def _reads(**cells: Any) -> list[Read]:
    # The leakage audit often rules the graph out.
    graph = [Read(source, is_lazy=True, **cells) for source in GRAPH_SOURCES]
    return [*together(account_habits, account_clients, **cells), *graph]


@table(
    BY_COLLECTION,
    "scores",
    inputs=[account_terms, *_reads(when=_is_scored), *_reads(campaigns=teachers, when=has_both_classes)],
    settings=[
        "scores",
        "encodings",
        *_DESCRIBING_SETTINGS,
        *TRACE_SETTINGS,
        *GROUP_SETTINGS,
        *setting_names("graph", without=_ONLY_FOR_THE_GRAPH_STUDY),
    ],
    campaigns=collections,
    outside=_files,
    uses_labels=True,
)
def labelled_scores(inputs: Inputs, target: Path) -> Facts:
    """One row per account of a collection, with how far it resembles the labelled IO accounts. Empty without both classes."""
    import pandas as pd

    facts: Facts = {"notes": [], "leaks": [], "trials": [], "fairness": [], "recall": [], "cards": {}}
    labelled = [name for name in inputs.campaigns if name not in inputs.names]
    # The cell has the model as it was when the scores were made.
    for file in inputs.outside["model"]:
        shutil.copyfile(file, target.with_name(file.name))
    parts = []
    if inputs.cell(account_terms).facts["accounts"] and (labelled or target.with_name(LABELLED_MODEL).exists()):
        facts["leaks"] = [asdict(leak) for leak in audit_classes(inputs, labelled)] if labelled else []
        parts = _score_platforms(inputs, labelled, target.with_name(LABELLED_MODEL), facts)
    return facts | write_frame(pd.concat(parts) if parts else pd.DataFrame(columns=_COLUMNS, dtype="str"), target)


def _score_platforms(inputs: Inputs, labelled: list[str], model: Path, facts: Facts) -> list["pd.DataFrame"]:
    """Adds to `facts`, and writes the model unless it is given."""
    from io_pipeline.evaluation.leakage import Side
    from io_pipeline.pipeline.tables.cohorts import cohort_of, read_habits
    from io_pipeline.pipeline.tables.training import train
    from io_pipeline.scoring.labelled.package import for_platform, read_packages, write_packages

    [name] = inputs.names
    conditions = {setting: inputs.setting(setting) for setting in _DESCRIBING_SETTINGS}
    packages = {} if labelled else read_packages(model, conditions, inputs.campaigns[name].simulated)
    parts = []
    for platform, habits in read_habits(inputs, [name]).groupby("platform"):
        cohort = cohort_of(inputs, [name], habits, inputs.cell(account_terms))
        side = Side.of(name, *audit_rows(inputs, [name]), {name}, {platform})
        try:
            if labelled:
                packages[platform] = train(inputs, labelled, cohort, side)
            parts.append(_apply(inputs, for_platform(packages, platform), cohort, side, facts))
        except CannotRun as reason:
            facts["notes"].append(f"{name} ({platform}) has no fused score: {reason}.")
    if labelled and packages:
        write_packages(packages, conditions, any(inputs.campaigns[one].simulated for one in labelled), model)
    return parts


def _apply(inputs: Inputs, package: "Package", cohort: "Cohort", side: "Side", facts: Facts) -> "pd.DataFrame":
    from io_pipeline.evaluation.leakage import Side, compare
    from io_pipeline.evaluation.results import Trial
    from io_pipeline.scoring.labelled.taints import lacking_in, tainted_by

    settings = inputs.settings.scores
    platform = cohort.accounts["platform"].iloc[0]
    unlike = list(compare([side, Side.from_data(package.controls)], platform))
    tainted = set() if settings.use_tainted else tainted_by(unlike)
    facts["notes"] += map(str, unlike)
    facts["leaks"] += package.leaks
    rate = package.rate_for_resemblance(settings.false_positive_rate)
    scorer = package.scorer.without(tainted | lacking_in(cohort))
    try:
        scores = scorer.score(cohort, rate)
    except TooManyPairs:
        scorer = scorer.without({"graph"})
        scores = scorer.score(cohort, rate)
    except (KeyError, IndexError, TypeError, ValueError, RuntimeError) as error:
        if not inputs.outside["model"]:
            raise
        raise UserError(f"The model {settings.model} is damaged: {error!r}.") from None

    left_out = ", ".join(sorted({*tainted, *package.tainted}))
    if left_out:
        facts["notes"].append(f"Because of the leakage audit, these stay out of the score: {left_out}.")
    facts["notes"] += package.notes(settings.false_positive_rate, scorer)
    facts["fairness"] += [package.fairness["finding"]] * ("vocabulary" in scorer.fits)
    facts["cards"][platform] = package.card(settings.false_positive_rate)
    campaigns = [one["name"] for one in package.training_data]
    by_signal = scorer.figures(settings.false_positive_rate)
    recall = (
        f"On {platform}, the score finds {by_signal['fused']['metrics']['recall_at_fixed_fpr']:.0%} of the labelled IO "
        f"accounts that were held out from training, at {100 * settings.false_positive_rate:g}% false positives. "
        "Expect less on an operation that is unlike them."
    )
    facts["recall"].append(recall)
    facts["notes"].append(recall)
    for signal, figures in by_signal.items():
        parameters = {"weight": figures["weight"], "tainted": left_out, "scores.campaigns": campaigns}
        metrics = {"validation": figures["metrics"]}
        where = f"{side.name} ({platform})"
        facts["trials"].append(
            asdict(Trial("out_of_fold", where, signal, "labelled", "labelled", settings.seed, metrics, parameters))
        )
    return cohort.accounts[["platform", "account_id"]].join(scores)
