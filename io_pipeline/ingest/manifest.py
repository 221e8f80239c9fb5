"""What was read from each of a campaign's files, and how the files have changed since."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from io_pipeline.ingest.filters import account_lists
from io_pipeline.ingest.paths import find_files, includes_beside, stored_path, would_match
from io_pipeline.lake.cells import Cell
from io_pipeline.lake.files import fingerprint, read_json, write_text
from io_pipeline.lake.lake import Lake

COUNTS = ("read", "kept", "duplicates", "filtered", "non_post", "rejected")
# Tables with a cell for each file.
SIDE_TABLES = ("rejected_rows", "profiles")
_OPTIONS = {"platform", "columns", "encoding", "date_order", "filters"}
# Format 1 digests a campaign's options together with these.
_OPTIONS_SALT = ("252ae8bda345749a", 1)


class Manifest:
    """`files` maps each stored path to its stamp, and to one entry of counts for each dump in it."""

    def __init__(self, lake: Lake, name: str) -> None:
        self.lake = lake
        self.campaign = lake.campaign(name)
        self._path = lake.cell("dump_files", campaign=name).folder / "manifest.json"
        self._saved = read_json(self._path) or {}
        self.files: dict[str, dict[str, Any]] = self._saved.get("files", {})
        # Files that the user has said are meant to be gone.
        self.dropped: list[str] = self._saved.get("dropped", [])

    @cached_property
    def options(self) -> str:
        chosen = self.campaign.model_dump(mode="json", include=_OPTIONS)
        # Only where it is given, so that the digest of a campaign without one stays what format 1 stored.
        chosen |= self.campaign.model_dump(mode="json", include={"timezone"}, exclude_none=True)
        return fingerprint(chosen, account_lists(self.campaign.filters, self.lake.home), *_OPTIONS_SALT)

    @cached_property
    def stamps(self) -> dict[str, list[int]]:
        """The size and modification time of each file that is there now."""
        home = self.lake.home
        known = {home.root / path for path in [*self.files, *self.dropped]}
        return {stored_path(str(file), home): _stamp(file) for file in find_files(self.campaign, home, known)}

    @cached_property
    def absent(self) -> list[str]:
        """The files that were read and that the campaign still names, but that are no longer there."""
        home = self.lake.home
        gone = [path for path in self.files if not (home.root / path).is_file()]
        return [path for path in gone if any(would_match(one, home.root / path, home) for one in self.campaign.paths)]

    @property
    def missing(self) -> list[str]:
        """The absent files whose rows are kept."""
        return [] if self.lake.settings.ingest.drop_missing_files else self.absent

    @cached_property
    def unsound_months(self) -> set[str]:
        """Those whose posts a crash left half replaced, or that were damaged or deleted since."""
        months = {month for path in self.files for month in self.months(path)}
        lost = {month for month in months if not self.posts(month).facts or self.posts(month).is_damaged}
        unaccounted = set(self.lake.months(self.campaign.name)) - months
        return lost | unaccounted | set(self._saved.get("unfinished", []))

    def has_damaged_side_table(self, path: str) -> bool:
        return any(self.side_cell(table, path).is_damaged for table in SIDE_TABLES)

    def has_same_options(self, path: str) -> bool:
        return self._saved["options"] == self.options and self.files[path]["role"] in (None, self.campaign.role)

    def unchanged(self, code: str) -> set[str]:
        """The files that reading again, with this code, would add nothing to."""
        if self._saved.get("code") != code:
            return set()
        same = {path for path, entry in self.files.items() if entry["stamp"] == self.stamps.get(path, "absent")}
        return {path for path in same if self.has_same_options(path) and not self.has_damaged_side_table(path)}

    def fingerprint(self) -> str:
        """Changes whenever reading could change the lake. So a file that only disappears leaves it alone."""
        stamps = self.stamps | {path: self.files[path]["stamp"] for path in self.missing}
        flaws = [*sorted(self.unsound_months), *filter(self.has_damaged_side_table, self.files)]
        return fingerprint(self.options, self.campaign.role, stamps, flaws)

    def posts(self, month: str) -> Cell:
        return self.lake.cell("posts", campaign=self.campaign.name, month=month)

    def side_cell(self, table: str, path: str) -> Cell:
        return self.lake.cell(table, campaign=self.campaign.name, source=fingerprint(path))

    def months(self, path: str) -> set[str]:
        return {month for dump in self.files[path]["dumps"] for month in dump["months"]}

    def dumps(self) -> list[dict[str, Any]]:
        return [dump for entry in self.files.values() for dump in entry["dumps"]]

    def totals(self) -> dict[str, int]:
        return {count: sum(dump[count] for dump in self.dumps()) for count in COUNTS}

    def note_unfinished(self, paths: list[str], months: list[str]) -> None:
        """Before cells are replaced, so that after a crash among them the next run reads these again."""
        files = {path: {**entry, "stamp": None} if path in paths else entry for path, entry in self.files.items()}
        write_text(self._path, json.dumps({**self._saved, "files": files, "unfinished": months}))

    def save(self, files: dict[str, dict[str, Any]], code: str) -> None:
        dropped = sorted({*self.dropped, *self.absent} - files.keys())
        content = {"options": self.options, "code": code, "files": dict(sorted(files.items())), "dropped": dropped}
        write_text(self._path, json.dumps(content))


def describe_missing(manifest: Manifest) -> str:
    name = manifest.campaign.name
    first, *others = (manifest.lake.home.root / path for path in manifest.absent)
    files = ", ".join(map(str, [first, *others[:4]])) + (f" and {len(others) - 4:,} more" if others[4:] else "")
    return (
        f"Missing from {name}, whose rows from there are kept: {files}. If that is meant to be gone: "
        f"io-pipeline run tables --campaign {name} --set ingest.drop_missing_files=true"
    )


def _stamp(file: Path) -> list[int]:
    statuses = [one.stat() for one in (file, includes_beside(file)) if one]
    return [number for status in statuses for number in (status.st_size, status.st_mtime_ns)]
