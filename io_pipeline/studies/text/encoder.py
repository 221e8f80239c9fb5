"""A transformer's [CLS] vector for each sentence."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import torch

from io_pipeline.studies.text.pretrained import loading, model_version, speed_up

_SETTING = "text.encoder"
_TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 32_768}


class Encoder:
    def __init__(self, model: str, max_tokens: int, device: str) -> None:
        self.model, self.max_tokens, self.device = model, max_tokens, device

    def version(self) -> str:
        return f"{model_version(self.model, _SETTING)} {self.max_tokens}"

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        with loading(self.model, _SETTING):
            return AutoTokenizer.from_pretrained(self.model)

    @cached_property
    def frozen(self) -> Any:
        network = self.load()
        speed_up(network, self.device)
        return network

    def load(self) -> Any:
        from transformers import AutoModel

        with loading(self.model, _SETTING):
            return AutoModel.from_pretrained(self.model, dtype=torch.float32).to(self.device).eval()

    def token_ids(self, sentences: list[str]) -> list[list[int]]:
        return self.tokenizer(sentences, truncation=True, max_length=self.max_tokens)["input_ids"] if sentences else []

    def first_vectors(self, network: Any, token_ids: list[list[int]]) -> torch.Tensor:
        """[sentences, width], padded only to the longest of them."""
        batch = self.tokenizer.pad({"input_ids": token_ids}, return_tensors="pt").to(self.device)
        return network(**batch).last_hidden_state[:, 0]

    def embed(self, sentences: list[str], network: Any = None) -> Iterator[tuple[int, np.ndarray]]:
        """Each sentence's number and vector. Batches are of like length, so that little of the work is padding."""
        token_ids = self.token_ids(sentences)
        waiting = sorted(range(len(sentences)), key=lambda number: -len(token_ids[number]))
        while waiting:
            size = max(1, _TOKENS_PER_BATCH[self.device] // len(token_ids[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            with torch.inference_mode():
                vectors = (
                    self.first_vectors(network or self.frozen, [token_ids[number] for number in batch]).cpu().numpy()
                )
            yield from zip(batch, vectors, strict=True)
