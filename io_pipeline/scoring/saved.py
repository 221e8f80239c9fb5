"""Fitted models as plain data: JSON and arrays of numbers in one .npz file. Reading one runs no code of its maker's."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from io_pipeline.errors import UserError

# Raised when a model of one version would score otherwise, or not at all, in the next.
MODEL_FORMAT = 1


def write_model(content: Any, path: Path) -> None:
    """`content` is made of dataclasses, dicts, lists, texts, numbers and arrays. Dataclasses come back as dicts."""
    arrays: dict[str, Any] = {}

    def as_json(value: Any) -> Any:
        if is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in fields(value)}
        name = f"array_{len(arrays)}"
        arrays[name] = value
        return {"$array": name}

    text = json.dumps({"format": MODEL_FORMAT, "content": content}, default=as_json)
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, json=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_model(path: Path) -> Any:
    with np.load(path, allow_pickle=False) as arrays:
        saved = json.loads(
            arrays["json"].tobytes(), object_hook=lambda one: arrays[one["$array"]] if "$array" in one else one
        )
    if saved["format"] != MODEL_FORMAT:
        raise ValueError(f"it has format {saved['format']}, and this io-pipeline reads {MODEL_FORMAT}")
    return saved["content"]


@contextmanager
def reading_model(path: Path, is_for_simulated: bool) -> Iterator[Any]:
    """The content of a file that the user gave. Whatever is amiss with it, there or in the block, is told in one line."""
    try:
        saved = read_model(path)
        if saved["is_simulated"] and not is_for_simulated:
            raise UserError("scores.model was fitted on simulated data, which never judge real people.")
        yield saved
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError, zlib.error) as error:
        raise UserError(f"Cannot read {path.name} of scores.model: {error}.") from None
