"""The single layer on the [CLS] vector: on frozen vectors, or trained together with the encoder.

Both take [rows, fits] weights, where 0 keeps a row out of a fit, and give every row's score under every fit.
"""

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from io_pipeline.progress import track
from io_pipeline.settings import TextSettings
from io_pipeline.studies.text.encoder import Encoder


def frozen_scores(vectors: np.ndarray, labels: np.ndarray, weights: np.ndarray, inverse_penalty: float) -> np.ndarray:
    """Logistic regressions with scikit-learn's objective, all at once, so that a step is one matrix product."""
    x = torch.cat([torch.from_numpy(vectors).float(), torch.ones(len(vectors), 1)], dim=1)
    is_used = np.flatnonzero(weights.any(axis=1))
    used, y, w = x[is_used], torch.tensor(labels[is_used, None]).float(), torch.tensor(weights[is_used]).float()
    penalty = torch.cat([torch.full((vectors.shape[1],), 1 / inverse_penalty), torch.zeros(1)])[:, None]
    # Coordinates in which each objective is nearly round. They speed the search and do not move its end.
    curvature = (used.T.double() * w.mean(dim=1) / 6) @ used.double() + torch.diag(penalty[:, 0] + 1e-6)
    basis = torch.linalg.inv(torch.linalg.cholesky(curvature)).T.float()
    used = used @ basis
    point = torch.zeros(x.shape[1], weights.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [point], max_iter=100, tolerance_grad=1e-3, history_size=10, line_search_fn="strong_wolfe"
    )

    def objective() -> torch.Tensor:
        optimiser.zero_grad()
        logits = used @ point
        losses = binary_cross_entropy_with_logits(logits, y.expand_as(logits), w, reduction="none")
        total = losses.sum(dtype=torch.float64) + (penalty * (basis @ point) ** 2).sum(dtype=torch.float64) / 2
        total.backward()
        return total

    optimiser.step(objective)
    return torch.sigmoid((x @ (basis @ point.detach())).double()).numpy()


def fine_tuned_scores(
    encoder: Encoder, sentences: list[str], labels: np.ndarray, weights: np.ndarray, settings: TextSettings
) -> np.ndarray:
    token_ids, scores = encoder.token_ids(sentences), np.zeros(weights.shape)
    targets, row_weights = (
        torch.tensor(values, dtype=torch.float32, device=encoder.device) for values in (labels, weights)
    )
    for fit in track(range(weights.shape[1]), "fine-tuning", unit=" fits"):
        torch.manual_seed(settings.seed + fit)
        network = encoder.load().train()
        layer = torch.nn.Linear(network.config.hidden_size, 1).to(encoder.device)
        batches = _batches(
            np.flatnonzero(weights[:, fit]), token_ids, settings, np.random.default_rng([settings.seed, fit])
        )
        optimiser = torch.optim.AdamW([*network.parameters(), *layer.parameters()], settings.learning_rate)
        for step, rows in enumerate(track(batches, "batches")):
            # BERT's schedule: up for a tenth of the steps, then down to nothing.
            progress = (step + 1) / (len(batches) + 1)
            optimiser.param_groups[0]["lr"] = settings.learning_rate * min(progress / 0.1, (1 - progress) / 0.9)
            optimiser.zero_grad()
            logits = layer(encoder.first_vectors(network, [token_ids[row] for row in rows]))[:, 0]
            binary_cross_entropy_with_logits(logits, targets[rows], row_weights[rows, fit]).backward()
            optimiser.step()
        unseen = np.flatnonzero(weights[:, fit] == 0)
        vectors = dict(encoder.embed([sentences[row] for row in unseen], network.eval()))
        with torch.no_grad():
            logits = layer.cpu()(torch.from_numpy(np.stack([vectors[number] for number in range(len(unseen))])))
        scores[unseen, fit] = torch.sigmoid(logits[:, 0].double()).numpy()
    return scores


def _batches(
    rows: np.ndarray, token_ids: list[list[int]], settings: TextSettings, random: np.random.Generator
) -> list[np.ndarray]:
    """Of roughly like length, and different in every epoch."""
    lengths, batches = np.array([len(token_ids[row]) for row in rows]), []
    for _ in range(settings.epochs):
        parts = np.array_split(
            rows[np.argsort(lengths * random.uniform(0.7, 1.3, len(rows)))], -(-len(rows) // settings.batch_size)
        )
        batches += [parts[place] for place in random.permutation(len(parts))]
    return batches
