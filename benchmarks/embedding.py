"""bert-base-uncased on real Reddit sentences, against batches of 64 padded to 128 tokens."""

import random

import numpy as np
import torch

from benchmarks.real_data import REAL_DATA, is_present
from benchmarks.timing import compare, timed
from io_pipeline.settings import TextSettings
from io_pipeline.studies.text.encoder import Encoder


def main(folder, seed):
    if not is_present():
        return
    sentences = random.Random(seed).sample((REAL_DATA / "language-groups/Canada.txt").read_text().splitlines(), 256)
    encoder = Encoder(TextSettings().encoder, 128, "cpu")
    network, _ = encoder.load(), list(encoder.embed(sentences[:1]))

    @torch.inference_mode()
    def padded(batch):
        tokens = encoder.tokenizer(batch, padding="max_length", truncation=True, max_length=128, return_tensors="pt")
        return network(**tokens).last_hidden_state[:, 0].numpy()

    ours, vectors = timed(lambda: dict(encoder.embed(sentences)))
    theirs, expected = timed(lambda: np.vstack([padded(sentences[first : first + 64]) for first in range(0, 256, 64)]))
    np.testing.assert_allclose([vectors[number] for number in range(256)], expected, atol=1e-4)
    compare(f"256 sentences, {256 / ours:.0f} a second", ours, padded=theirs)
