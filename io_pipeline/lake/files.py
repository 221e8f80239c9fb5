"""Small files: atomic writes, YAML that people edit, and fingerprints."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from io_pipeline.errors import UserError


def fingerprint(*parts: Any) -> str:
    """A short digest of JSON-like values, files and objects with a `fingerprint` method, the same in every process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_stand_in).encode()).hexdigest()[:16]


def _stand_in(value: Any) -> Any:
    """A file counts as changed when its size or time does. Its folder is left out, so that a home can move."""
    if isinstance(value, Path):
        status = value.stat()
        return [value.name, status.st_size, status.st_mtime_ns]
    return value.fingerprint()


def replace_durably(temporary: Path, target: Path) -> None:
    with temporary.open("rb+") as file:
        os.fsync(file.fileno())
    temporary.replace(target)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to. Readers of `path` see the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        yield temporary
        replace_durably(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def read_json(path: Path) -> Any:
    """None for a file that is absent or garbled."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def read_yaml(path: Path) -> dict[str, Any]:
    """Every scalar comes back as text, so that a campaign named 007 or `no` keeps its name."""
    if not path.exists():
        return {}
    try:
        content = YAML(typ="base").load(path)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or "it is not UTF-8 text"
        raise UserError(f"Cannot read {path}{where}: {problem}.") from None
    if content and not isinstance(content, dict):
        raise UserError(f"{path} must hold `name:` entries.")
    return content or {}
