"""The study's default run: Table 2, the attributions, and the tables and figures that describe the data."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from io_pipeline.coordination.account_graph import AccountGraph
from io_pipeline.coordination.inclusion import inclusion_table
from io_pipeline.evaluation.results import Findings, Trial
from io_pipeline.progress import track
from io_pipeline.settings import GraphSettings
from io_pipeline.studies.graph.attribution import attribution_tables
from io_pipeline.studies.graph.censoring import DomainCensor
from io_pipeline.studies.graph.descriptions import domain_lists, interacting_controls
from io_pipeline.studies.graph.interarrival import interarrival_analysis
from io_pipeline.studies.graph.summary import combined_rows, readable, summarise
from io_pipeline.studies.graph.tasks import Design, Part, Task
from io_pipeline.studies.graph.trials import Bench


def all_tasks(design: Design, settings: GraphSettings) -> list[Task]:
    return [task for seed in settings.seeds for task in design.tasks(seed, settings)][design.share]


def table_2_trials(bench: Bench, design: Design, settings: GraphSettings) -> Iterator[Trial]:
    headline_mode = "joint" if "joint" in settings.modes else "inductive"
    for mode, task, model in track(
        list(product(settings.modes, all_tasks(design, settings), settings.models)), "models"
    ):
        trial = bench.trial(task, model, mode, settings)
        trial.is_headline = mode == headline_mode
        if "ig_by_feature" in trial.tables:
            trial.tables |= attribution_tables(_attributions([trial]), ["task"])
        yield trial


def _attributions(trials: list[Trial]) -> pd.DataFrame:
    return pd.concat(
        trial.tables["ig_by_feature"].assign(variant=trial.variant, task=trial.task, fit=number)
        for number, trial in enumerate(trials)
    )


def table_2_findings(trials: list[Trial], design: Design) -> Findings:
    summary = summarise(trials)
    table = readable(summary)
    findings = Findings(combined_rows(summary), {"table_2": table, "table_2_exact": summary}, notes=list(design.notes))
    findings.summary = table[table["task"].str.len() == 1].drop(columns=["train_on", "test_on"])
    if attributed := [trial for trial in trials if "ig_by_feature" in trial.tables]:
        by_subtask = _attributions(attributed)
        by_task = by_subtask.assign(task=by_subtask["task"].str[0])
        findings.tables |= attribution_tables(pd.concat([by_task, by_subtask]), ["variant", "task"])
    if capped := sum(trial.parameters.get("fit.converged") is False for trial in trials):
        findings.notes.append(f"{capped} of {len(trials)} fits were still improving at graph.max_epochs.")
    return findings


def describe_data(
    graph: AccountGraph, design: Design, candidates: pd.DataFrame, histograms: pd.DataFrame,
    control_campaigns: list[str], settings: GraphSettings,
) -> Findings:  # fmt: skip
    """`candidates` are all accounts, included or not, and `histograms` the co-URLs between campaigns."""
    early = [name for operation in design.operations for name in operation.early_campaigns]
    late = [name for operation in design.operations for name in operation.late_campaigns]
    sizes = graph.accounts["campaign"].value_counts()
    # An operation's releases side by side, so that they form a block in the matrices.
    by_operation = [
        name for operation in design.operations for name in operation.early_campaigns + operation.late_campaigns
    ]
    sizes = sizes.reindex(list(dict.fromkeys(by_operation + sorted(sizes.index)))).dropna()
    tables, figures = interarrival_analysis(histograms, sizes, graph.co_urls.shape[1], late)
    # Each subtask censors for itself. The appendix shows one censoring, by all first releases together.
    known = Part.of(np.flatnonzero(graph.accounts["campaign"].isin(early)), design.controls)
    censor = DomainCensor(settings.gamma_max, settings.k_top)
    censor.fit(graph.domain_counts[known.nodes], graph.domains, known.labels)
    tables |= {
        "inclusion": inclusion_table(candidates),
        "appendix_e_domains": domain_lists(graph, censor),
        "interacting_controls": interacting_controls(candidates[candidates["campaign"].isin(control_campaigns)]),
    }
    return Findings(tables=tables, figures=figures)
