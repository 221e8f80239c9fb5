"""Where torch computes."""

import torch

from io_pipeline.errors import UserError


def choose_device(name: str, setting: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise UserError(f"{setting} is cuda, but torch finds no GPU. Set it to auto or cpu.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")
