"""Finds and loads pretrained models, by name on Hugging Face or as a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from io_pipeline.errors import UserError
from io_pipeline.lake.files import fingerprint


@contextmanager
def loading(model: str, setting: str) -> Iterator[None]:
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise UserError(
            f"Cannot load the model {model} ({cause}). Download it on another machine, and name its folder with "
            f"--set {setting}=FOLDER."
        ) from None


class _OneDnnLinear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight.detach().to_mkldnn()
        self.bias = None if layer.bias is None else layer.bias.detach().to_mkldnn()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(x.contiguous().to_mkldnn(), self.weight, self.bias).to_dense()


def speed_up(network: torch.nn.Module, device: str) -> None:
    """For inference on a CPU. torch's default library for matrix products leaves AMD processors half idle."""
    if device == "cpu" and torch.backends.mkldnn.is_available():
        # Some architectures read a layer's weights themselves, so only layers that are merely called are swapped.
        for module in list(network.modules()):
            for name, layer in module.named_children():
                if type(layer) is torch.nn.Linear and name in ("query", "key", "value", "dense"):
                    setattr(module, name, _OneDnnLinear(layer))


def model_version(model: str, setting: str) -> str:
    """Changes with the model's files, so that cached results of two versions never mix."""
    if Path(model).is_dir():
        files = sorted(path for path in Path(model).rglob("*") if path.is_file())
        return fingerprint([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    from transformers.utils import cached_file

    with loading(model, setting):
        # The cache names a download's folder after its commit.
        return fingerprint(model, Path(str(cached_file(model, "config.json"))).parent.name)
