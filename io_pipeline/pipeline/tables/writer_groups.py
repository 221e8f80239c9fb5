"""The known-authentic writers that the fairness audits compare."""

from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.ingest.paths import is_paperwork
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.settings import split_label

GROUP_SETTINGS = [
    "text.groups",
    "text.group_campaigns",
    "text.reference_groups",
    "text.second_language_groups",
    "text.max_rate_ratio",
]


def group_files(lake: Lake) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for label, name in map(split_label, lake.settings.text.groups):
        path = lake.home.root / Path(name).expanduser()
        if not path.exists():
            raise UserError(f"text.groups names {path}, which does not exist.")
        inside = [file for file in sorted(path.glob("*")) if file.is_file() and not is_paperwork(Path(file.name))]
        named = [(file.stem, file) for file in inside] if path.is_dir() else [(label or path.stem, path)]
        for group, file in named:
            if files.setdefault(group, file) != file or group in lake.settings.text.group_campaigns:
                raise UserError(f"Two groups are named {group}. Rename one with NAME=PATH in text.groups.")
    return files


def reference_groups(inputs: Inputs) -> list[str]:
    """Those that the audit compares the others with."""
    settings = inputs.settings.text
    groups = [*inputs.outside["groups"], *settings.group_campaigns]
    for setting in ("reference_groups", "second_language_groups"):
        if unknown := set(getattr(settings, setting)) - set(groups):
            raise UserError(
                f"text.{setting} names {min(unknown)}, which is no group (groups: {', '.join(groups) or 'none'})."
            )
    reference = settings.reference_groups or [name for name in groups if name not in settings.second_language_groups]
    if groups and not reference:
        raise UserError("The audit needs a group to compare with. Name one in text.reference_groups.")
    return reference
