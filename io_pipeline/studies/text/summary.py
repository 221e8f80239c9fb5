"""Tables 2 and 3, as MLflow's trials and findings."""

from collections.abc import Iterator

import pandas as pd

from io_pipeline.evaluation.metrics import over_folds
from io_pipeline.evaluation.results import Findings, Trial, with_spread
from io_pipeline.settings import TextSettings
from io_pipeline.studies.text.audit import ALL, REFERENCE, audit_figure
from io_pipeline.studies.text.evaluation import MITIGATED, PLAIN, Outcome
from io_pipeline.studies.text.significance import paired_t_test

_FIGURES = ("accuracy", "auc", "f1", "precision", "recall")


def default_training(outcomes: list[Outcome]) -> str:
    return MITIGATED if any(one.training == MITIGATED for one in outcomes) else PLAIN


def trials_of(outcomes: list[Outcome], campaigns: str, settings: TextSettings) -> Iterator[Trial]:
    model = settings.encoder + (", fine-tuned" if settings.fine_tune else "")
    for one in outcomes:
        is_headline = one.split == settings.split and one.training == default_training(outcomes)
        metrics, variant = {"test": over_folds(one.metrics.to_dict("records"))}, f"{one.masking}, {one.training}"
        yield Trial(
            f"by_{one.split}",
            variant,
            model,
            campaigns,
            campaigns,
            settings.seed,
            metrics,
            {},
            is_headline,
            tables={"folds": one.metrics},
        )


def text_findings(outcomes: list[Outcome], audit: pd.DataFrame | None, settings: TextSettings) -> Findings:
    by_keys, rows = {(one.split, one.training, one.masking): one.metrics for one in outcomes}, []
    for (split, training, masking), metrics in by_keys.items():
        unmasked, masked = (by_keys[split, training, one]["accuracy"].to_numpy() for one in ("unmasked", "masked"))
        t, p = paired_t_test(unmasked, masked, test_to_train=1 / (settings.folds - 1))
        rows.append(
            {"split": split, "training": training, "masking": masking}
            | {name: with_spread(metrics[name].mean(), metrics[name].std()) for name in _FIGURES}
            | {"auc_cost": (by_keys[split, PLAIN, masking]["auc"] - metrics["auc"]).mean(), "t": t, "p": p}
        )
    table = pd.DataFrame(rows)
    findings = Findings(tables={"table_2": table})
    findings.summary = table.loc[
        table["training"].isin([PLAIN, MITIGATED]), ["split", "training", "masking", *_FIGURES[:3]]
    ]
    if audit is None:
        findings.notes.append("No fairness audit was made. Name groups of known-authentic writers in text.groups.")
        return findings
    findings.tables["table_3"], findings.figures["fairness_audit"] = audit, audit_figure(audit)
    findings.rows = [
        {
            "task": "audit", "variant": f"{row['masking']}, {row['training']}, {row['subset']}", "model": settings.encoder,
            "test_on": row["group"], "seed": settings.seed, "split": "test", "metric": "false_positive_rate",
            "value": row["false_positive_rate"], "is_headline": False,
        }
        for row in audit.to_dict("records")
    ]  # fmt: skip
    main = audit[
        (audit["training"] == default_training(outcomes)) & (audit["subset"] == ALL) & (audit["group"] != REFERENCE)
    ]
    unfair = [
        f"{row['group']} ({row['masking']}) is falsely flagged at {row['false_positive_rate']:.1%}, "
        f"{row['ratio']:.2f} times the reference's rate."
        for row in main[main["ratio"] > settings.max_rate_ratio].to_dict("records")
    ]
    findings.facts["unfair"] = unfair
    findings.notes += unfair or [
        f"No group is falsely flagged at over {settings.max_rate_ratio:g} times the reference's rate."
    ]
    return findings
