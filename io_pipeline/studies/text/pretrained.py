"""Finds and loads pretrained models, by name on Hugging Face or as a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


def model_version(model: str, setting: str) -> str:
    """Changes with the model's files, so that cached results of two versions never mix."""
    if Path(model).is_dir():
        files = sorted(path for path in Path(model).rglob("*") if path.is_file())
        return fingerprint([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    from transformers.utils import cached_file

    with loading(model, setting):
        # The cache names a download's folder after its commit.
        return fingerprint(model, Path(str(cached_file(model, "config.json"))).parent.name)
