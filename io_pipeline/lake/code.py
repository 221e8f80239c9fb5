"""The fingerprint of a module, of all that it imports and of the SQL that they name, so that no result outlives a fix."""

import re
from functools import cache
from pathlib import Path

from io_pipeline.lake.database import SQL_FOLDER
from io_pipeline.lake.files import fingerprint

_SOURCE_ROOT = Path(__file__).parents[2]
# Settings count by their values, and the others only report.
_WITHOUT_EFFECT = ("io_pipeline.settings", "io_pipeline.errors", "io_pipeline.progress")
# Patterns, because parsing the modules would take as long as all the rest of `status`.
_IMPORT = re.compile(r"from (io_pipeline[\w.]*) import (\([^)]*\)|.*)")
_SQL_NAME = re.compile(r'"([a-z]+/[\w{}.]+|schema)"')


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def _module_file(module: str) -> Path | None:
    path = _SOURCE_ROOT / f"{module.replace('.', '/')}.py"
    return path if module not in _WITHOUT_EFFECT and path.is_file() else None


@cache
def _sql_files(name: str) -> list[Path]:
    """A name with a {placeholder} stands for every file that it could be."""
    return list(SQL_FOLDER.glob(re.sub(r"\{.*\}", "*", name) + ".sql"))


@cache
def _named_by(path: Path) -> set[Path]:
    if path.suffix == ".sql":
        return set()
    files = {file for name in _SQL_NAME.findall(_text(path)) for file in _sql_files(name)}
    for module, names in _IMPORT.findall(_text(path)):
        if file := _module_file(module):
            files.add(file)
        else:
            files.update(filter(None, (_module_file(f"{module}.{name}") for name in re.findall(r"\w+", names))))
    return files


def code_files(module: str) -> set[Path]:
    found: set[Path] = set()
    waiting = set(filter(None, [_module_file(module)]))
    while waiting:
        found |= waiting
        waiting = {file for path in waiting for file in _named_by(path)} - found
    return found


@cache
def _file_fingerprint(path: Path) -> str:
    return fingerprint(_text(path))


@cache
def code_fingerprint(module: str) -> str:
    return fingerprint(sorted(map(_file_fingerprint, code_files(module))))
