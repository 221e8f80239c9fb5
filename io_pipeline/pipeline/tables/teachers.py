"""What a collection learns from: labelled campaigns, or else a saved model."""

import re
from pathlib import Path
from urllib.parse import unquote, urlparse

from io_pipeline.errors import UserError
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import Key
from io_pipeline.pipeline.tables.labels import labelled_campaigns
from io_pipeline.settings import is_uri

# The files of a saved model. It has either or both.
LABELLED_MODEL = "labelled_model.npz"
VERDICT_MODEL = "verdict_model.npz"


def teachers(lake: Lake, key: Key) -> list[str]:
    """None unless one of them is IO. Simulated labels never judge real people."""
    settings = lake.settings.scores
    names = labelled_campaigns(lake, "scores.campaigns") if settings.use_labels and not settings.model else []
    has_io = any(lake.campaigns[name].role == "io" for name in names)
    is_invented = any(lake.campaigns[name].simulated for name in names)
    has_invented_collection = any(lake.campaigns[name].simulated for name in key.campaigns)
    return names if has_io and (has_invented_collection or not is_invented) else []


def io_teachers(lake: Lake, key: Key) -> list[str]:
    return [name for name in teachers(lake, key) if lake.campaigns[name].role == "io"]


def has_both_classes(lake: Lake, key: Key) -> bool:
    return teachers(lake, key) != io_teachers(lake, key)


def has_model(lake: Lake, key: Key) -> bool:
    return bool(lake.settings.scores.model) and lake.settings.scores.use_labels


def model_files(lake: Lake, key: Key) -> list[Path]:
    """Those of `scores.model`. A URI is fetched once, so it must name one model for good."""
    name = lake.settings.scores.model
    if not has_model(lake, key):
        return []
    if re.match(r"models:/.*(@|/(latest|staging|production)/?$)", name, re.IGNORECASE):
        raise UserError(
            f"scores.model names {name}, which may be another model tomorrow. Name a version by its number."
        )
    if is_uri(name) and not name.startswith("file:"):
        from io_pipeline.tracking.fetching import fetched_model

        folder = fetched_model(lake, name)
    else:
        folder = _local_folder(lake, name)
    files = [path for one in (LABELLED_MODEL, VERDICT_MODEL) if (path := folder / "data" / one).is_file()]
    if not files:
        raise UserError(f"scores.model names {name}, which is no model that io-pipeline run scores has saved.")
    return files


def _local_folder(lake: Lake, name: str) -> Path:
    path = Path(unquote(urlparse(name).path) if name.startswith("file:") else name)
    return lake.home.root / path.expanduser()
