"""Tasks A and B, derived from the registered operations and releases."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from io_pipeline.errors import CannotRun
from io_pipeline.evaluation.splits import account_ranks, split_rows
from io_pipeline.lake.campaigns import Campaign, releases_of
from io_pipeline.settings import GraphSettings


@dataclass(frozen=True)
class Operation:
    name: str
    # Campaign names and node numbers, of the earliest release and of all later ones.
    early_campaigns: list[str]
    late_campaigns: list[str]
    early: np.ndarray
    late: np.ndarray


@dataclass(frozen=True)
class Part:
    """Some nodes, and whether each is IO."""

    nodes: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, io_nodes: np.ndarray, control_nodes: np.ndarray) -> "Part":
        return cls(np.concatenate([io_nodes, control_nodes]), np.repeat([1, 0], [len(io_nodes), len(control_nodes)]))


@dataclass(frozen=True)
class Task:
    name: str
    seed: int
    train_on: str
    test_on: str
    # The test accounts come from the same release as the validation accounts.
    is_in_sample: bool
    train: Part
    validation: Part
    test: Part

    @property
    def overlaps(self) -> bool:
        nodes = np.concatenate([self.train.nodes, self.validation.nodes, self.test.nodes])
        return len(np.unique(nodes)) < len(nodes)


@dataclass(frozen=True)
class Design:
    """Who can be trained and tested on, and what had to be left out."""

    accounts: pd.DataFrame
    operations: list[Operation]
    controls: np.ndarray
    notes: list[str]
    # Which of the subtasks of all seeds to run.
    share: slice = field(default_factory=lambda: slice(None))

    def tasks(self, seed: int, settings: GraphSettings) -> list[Task]:
        """A1, B1, A2, B2 and so on. A and B of one operation share their validation and test sets."""
        ranks = account_ranks(self.accounts, seed)
        shares = (settings.validation_share, settings.test_share)
        control_validation, control_test, control_train = split_rows(self.controls, ranks, *shares)
        tasks = []
        for number, operation in enumerate(self.operations, 1):
            if len(operation.late):
                test, (validation, train) = operation.late, split_rows(operation.early, ranks, shares[0])
            else:
                validation, test, train = split_rows(operation.early, ranks, *shares)
            trainings = {"A": (train, operation.early_campaigns)}
            if others := [other for other in self.operations if other is not operation]:
                names = [name for other in others for name in other.early_campaigns]
                trainings["B"] = (np.concatenate([other.early for other in others]), names)
            tasks += [
                Task(
                    f"{letter}{number}",
                    seed,
                    "+".join(names),
                    "+".join(operation.late_campaigns or operation.early_campaigns),
                    not len(operation.late),
                    Part.of(nodes, control_train),
                    Part.of(validation, control_validation),
                    Part.of(test, control_test),
                )
                for letter, (nodes, names) in trainings.items()
            ]
        return tasks


def plan_design(
    accounts: pd.DataFrame, campaigns: list[Campaign], minimum: int, explain: Callable[[list[str]], str]
) -> Design:
    """`explain` says, for some campaigns, how many of their accounts are included and why not more."""

    def nodes_of(names: list[str]) -> np.ndarray:
        return np.flatnonzero(accounts["campaign"].isin(names))

    operations, notes, shortages = [], [], []
    for name, (early, *later) in releases_of(campaign for campaign in campaigns if campaign.role == "io").items():
        late = [campaign for release in later for campaign in release]
        if len(nodes_of(early)) < minimum:
            shortages.append(explain(early))
            notes.append(f"Operation {name} is left out. {explain(early)}.")
            continue
        if late and len(nodes_of(late)) < minimum:
            notes.append(f"Operation {name} is tested in-sample. {explain(late)}.")
            late = []
        operations.append(Operation(name, early, late, nodes_of(early), nodes_of(late)))
    controls = [campaign.name for campaign in campaigns if campaign.role == "control"]
    shortages = ([] if operations else shortages) + ([explain(controls)] if len(nodes_of(controls)) < minimum else [])
    if shortages:
        raise CannotRun(
            f"too few accounts; an operation and the controls need {minimum} each (graph.min_accounts). "
            f"{'. '.join(shortages)}. Lower those settings with --set."
        )
    if len(operations) == 1:
        notes.append("Task B is left out: it needs two operations.")
    return Design(accounts, operations, nodes_of(controls), notes)
