"""From the paths that a campaign names to the files that it reads."""

import glob
import os
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import TypeVar

from io_pipeline.errors import UserError
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.home import Home

SIMULATED_MARKER = "SIMULATED.txt"
_PAPERWORK_SUFFIXES = {".md", ".pdf", ".md5", ".sha1", ".sha256", ".torrent", ".crc"}
_PAPERWORK_WORDS = ("readme", "license", "licence", "sha256sums", "md5sums")
_SYSTEM_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS", SIMULATED_MARKER}
# academictwitteR names a page of tweets after the last one's id.
_PAGE_NAME = re.compile(r"data_(\d{15,19}|)\.json(\.\w+)?")
AnyPath = TypeVar("AnyPath", bound=PurePath)


def is_paperwork(path: PurePath) -> bool:
    """What sits beside dumps and is plainly not one. Anything else must be readable, or rows could be lost."""
    name = path.name.lower()
    return (
        any(part.startswith((".", "~$")) or part in _SYSTEM_NAMES for part in path.parts)
        or path.suffix.lower() in _PAPERWORK_SUFFIXES
        or (path.suffix.lower() in ("", ".txt") and any(word in name for word in _PAPERWORK_WORDS))
    )


def includes_name(page: AnyPath) -> AnyPath | None:
    """Where academictwitteR would put the users and original tweets of a page."""
    return page.with_name(page.name.replace("data", "users")) if _PAGE_NAME.fullmatch(page.name) else None


def includes_beside(page: Path) -> Path | None:
    includes = includes_name(page)
    return includes if includes and includes.is_file() else None


def without_side_files(files: Collection[AnyPath]) -> list[AnyPath]:
    """academictwitteR's users are read with their pages. Its query and its lists of errors hold no posts."""
    pages = [file for file in files if includes_name(file)]
    names = [
        (page, name)
        for page in pages
        for name in ("query", *(page.name.replace("data", kind) for kind in ("users", "errors")))
    ]
    side_files = {page.with_name(name) for page, name in names}
    return [file for file in files if file not in side_files]


def stored_path(given: str, home: Home) -> str:
    """Absolute, except inside the home, where a relative path lets the home move."""
    path = Path(given).expanduser()
    if not path.exists() and glob.has_magic(given):
        return str(Path(glob.escape(str(Path.cwd()))) / path)
    path = Path(os.path.normpath(path.absolute()))
    return str(path.relative_to(home.root) if home.root in path.parents else path)


def _files_under(folder: Path, home: Home) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise UserError(f"Cannot list {error.filename}: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = [
            name for name in folders if not is_paperwork(PurePath(name)) and Path(parent, name).resolve() != home.root
        ]
        yield from (Path(parent, name) for name in names if not is_paperwork(PurePath(name)))


def _matching_files(pattern: str, home: Home) -> Iterator[Path]:
    path = home.root / Path(pattern).expanduser()
    if path.is_file():
        yield path
        return
    matches = [path] if path.exists() else [Path(match) for match in glob.glob(str(path), recursive=True)]  # noqa: PTH207
    for match in matches:
        if match.is_dir():
            yield from _files_under(match, home)
        elif not is_paperwork(PurePath(match.name)):
            yield match


def would_match(pattern: str, file: Path, home: Home) -> bool:
    """Whether a campaign's path names a file or a folder above it, whether or not they exist."""
    path = os.path.normpath(home.root / Path(pattern).expanduser())
    places = [str(place) for place in (file, *file.parents)]
    return path in places or any(fnmatchcase(place, path.replace("/**/", "/*")) for place in places)


def find_files(campaign: Campaign, home: Home, known: Collection[Path] = ()) -> list[Path]:
    """Each file once, in a fixed order. A path that leads nowhere is an error, unless it once led to a known file."""
    files: dict[Path, Path] = {}
    for pattern in campaign.paths:
        found = sorted(_matching_files(pattern, home))
        if not found and not any(would_match(pattern, file, home) for file in known):
            path = home.root / Path(pattern).expanduser()
            raise UserError(f"{path} holds no dump files." if path.exists() else f"No such file or folder: {path}")
        for file in found:
            if file.is_file():
                files.setdefault(file.resolve(), file)
            elif file not in known:
                raise UserError(f"No such file or folder: {file}")
    return sorted(without_side_files(files.values()))
