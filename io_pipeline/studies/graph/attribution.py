"""Integrated gradients of an MLP (section 4.8), and the paper's tables of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
import torch

from io_pipeline.studies.graph.detector import Detector
from io_pipeline.studies.graph.features import EncodedGraph, Features
from io_pipeline.studies.graph.networks import Affine, Network
from io_pipeline.studies.graph.tasks import Task

_NEUTRAL_BAND = 0.1
_FALLBACK_NODES = 10
_NODES_PER_BATCH = 64


def integrated_gradients(network: Network, x: np.ndarray, baseline: np.ndarray, steps: int) -> np.ndarray:
    """Equation 13 for F = sigmoid(network), by Gauss-Legendre quadrature: [nodes, inputs].

    The first layer is affine, so the straight path stays straight after it. The gradient is integrated
    there, in 64 dimensions and not thousands, and taken back through the weights once.
    """
    points, weights = (torch.tensor(part, dtype=torch.float32) for part in np.polynomial.legendre.leggauss(steps))
    first = cast(Affine, network.layers[0])
    inputs, origin = torch.tensor(x, dtype=torch.float32), torch.tensor(baseline, dtype=torch.float32)
    start, ends = first(origin).detach(), first(inputs).detach()
    integrals = []
    for batch in ends.split(_NODES_PER_BATCH):
        path = (start + (points[:, None, None] + 1) / 2 * (batch - start)).requires_grad_()
        (gradients,) = torch.autograd.grad(torch.sigmoid(network.from_first_affine(path)).sum(), path)
        integrals.append(torch.einsum("s,snh->nh", weights / 2, gradients))
    return ((inputs - origin) * (torch.cat(integrals) @ first.weight.detach().T)).numpy()


def neutral_nodes(scores: np.ndarray) -> np.ndarray:
    """Those scored from 0.4 to 0.6 or, where there are none, the most neutral few."""
    distance = np.abs(scores - 0.5)
    within = np.flatnonzero(distance <= _NEUTRAL_BAND + 1e-12)
    return within if len(within) else np.sort(np.argsort(distance, kind="stable")[:_FALLBACK_NODES])


@dataclass(frozen=True)
class Attribution:
    # One row per set of accounts and feature: set, group, feature, mean_ig, mean_absolute_ig.
    features: pd.DataFrame
    # F(baseline), the nodes behind it, and the worst gap between a node's sum and F(x) - F(baseline).
    checks: dict[str, float]


def attribute(detector: Detector, data: EncodedGraph, task: Task, steps: int) -> Attribution:
    """As in the paper's tables, `validation` and `test` are IO accounts, and `baseline` is the held-out controls."""
    network, features, scores = (detector.model.network, detector.builder.transform(data), detector.scores(data))
    neutral = neutral_nodes(scores)
    baseline = np.concatenate([features.domains[neutral].mean(axis=0), features.encodings[neutral].mean(axis=0)])
    with torch.no_grad():
        baseline_score = torch.sigmoid(network(torch.tensor(baseline, dtype=torch.float32)[None])).item()
    held_out = (task.validation, task.test)
    sets = {
        "validation": task.validation.nodes[task.validation.labels == 1],
        "test": task.test.nodes[task.test.labels == 1],
        "baseline": np.concatenate([part.nodes[part.labels == 0] for part in held_out]),
    }
    frames, worst_gap = [], 0.0
    for name, nodes in sets.items():
        signed, absolute = np.zeros(features.width), np.zeros(features.width)
        for batch, x in _dense_batches(features, nodes):
            values = integrated_gradients(network, x, baseline, steps).astype(np.float64)
            signed += values.sum(axis=0) / len(nodes)
            absolute += np.abs(values).sum(axis=0) / len(nodes)
            worst_gap = max(worst_gap, np.abs(values.sum(axis=1) - (scores[batch] - baseline_score)).max())
        columns = {"group": detector.builder.groups, "feature": detector.builder.names}
        frames.append(pd.DataFrame({"set": name, **columns, "mean_ig": signed, "mean_absolute_ig": absolute}))
    checks = {"baseline_score": baseline_score, "baseline_nodes": len(neutral), "completeness_gap": float(worst_gap)}
    return Attribution(pd.concat(frames, ignore_index=True), checks)


def _dense_batches(features: Features, nodes: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for batch in np.array_split(nodes, -(-len(nodes) // 2000)):
        yield batch, features[batch].to_dense()


def attribution_tables(features: pd.DataFrame, keys: list[str]) -> dict[str, pd.DataFrame]:
    """IG by group and by network feature (absolute) and by domain (signed), with a column for each set.

    Rows are kept apart by `keys` and averaged over the fits that `fit` numbers.
    """

    def table(rows: pd.DataFrame, label: str, value: str) -> pd.DataFrame:
        sums = rows.groupby([*keys, "fit", label, "set"], sort=False)[value].sum().unstack("set")
        totals = sums.groupby([*keys, label], sort=False).sum()[["validation", "test", "baseline"]].reset_index()
        # A domain that one fit censored has no attribution there, which counts as zero.
        fits = features.groupby(keys)["fit"].nunique().rename("fits").reset_index()
        means = totals.merge(fits, on=keys).rename_axis(columns=None)
        means[["validation", "test", "baseline"]] /= means[["fits"]].to_numpy()
        return means.drop(columns="fits")

    tables = {"ig_by_group": table(features, "group", "mean_absolute_ig")}
    if (is_network := features["group"] == "network").any():
        tables["ig_by_network_feature"] = table(features[is_network], "feature", "mean_absolute_ig")
    domains = table(features[features["group"] == "domains"], "feature", "mean_ig").rename(
        columns={"feature": "domain"}
    )
    domains = domains.assign(size=-domains["test"].abs()).sort_values([*keys, "size", "domain"])
    return tables | {"ig_by_domain": domains.drop(columns="size").reset_index(drop=True)}
