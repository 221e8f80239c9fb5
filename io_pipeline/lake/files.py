"""Small files: atomic writes, YAML that people edit, and fingerprints."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from io_pipeline.errors import UserError


def fingerprint(*parts: Any) -> str:
    """A short digest of JSON-like values, the same in every process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


@cache
def source_fingerprint(*packages: str) -> str:
    """Changes when the code does, so that no result outlives a correction."""
    root = Path(__file__).parents[1]
    return fingerprint([path.read_text("utf-8") for name in packages for path in sorted((root / name).rglob("*.py"))])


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
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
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
