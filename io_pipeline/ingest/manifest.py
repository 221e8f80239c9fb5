"""What was read from each of a campaign's files, and whether they have changed since."""

import json
from pathlib import Path
from typing import Any

from io_pipeline.ingest.filters import account_lists
from io_pipeline.ingest.paths import find_files, stored_path
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.database import sql_fingerprint
from io_pipeline.lake.files import fingerprint, read_json, write_text
from io_pipeline.lake.lake import Lake

# Raise this when a reader's Python changes what it yields. Changes to its SQL are noticed by themselves.
READER_VERSION = 1
COUNTS = ("read", "kept", "duplicates", "filtered", "non_post", "rejected")


class Manifest:
    """`files` maps each stored path to its stamp, and to one entry of counts for each dump in it."""

    def __init__(self, lake: Lake, campaign: Campaign) -> None:
        self.lake, self.campaign = lake, campaign
        self._path = lake.cell("dump_files", campaign=campaign.name).folder / "manifest.json"
        saved = read_json(self._path) or {}
        self.exists = bool(saved)
        self._saved_options = saved.get("options")
        self.files: dict[str, dict[str, Any]] = saved.get("files", {})

    def _options(self) -> str:
        campaign = self.campaign
        return fingerprint(
            campaign.model_dump(mode="json", include={"platform", "columns", "encoding", "date_order", "filters"}),
            account_lists(campaign.filters, self.lake.home),
            sql_fingerprint("staging/*", "macros/*"),
            READER_VERSION,
        )

    def stamps(self) -> dict[str, list[int]]:
        """The size and modification time of each file as it is now."""
        files = find_files(self.campaign, self.lake.home)
        return {stored_path(str(file), self.lake.home): _stamp(file) for file in files}

    def unchanged(self, stamps: dict[str, list[int]]) -> set[str]:
        """The files whose rows in the lake are still what reading them would give."""
        if self._saved_options != self._options():
            return set()
        built = {
            month
            for month in self.lake.months(self.campaign.name)
            if self.lake.cell("posts", campaign=self.campaign.name, month=month).facts
        }
        return {
            path
            for path, entry in self.files.items()
            if entry["stamp"] == stamps.get(path)
            and entry["role"] in (None, self.campaign.role)
            and self.months(path) <= built
        }

    def is_current(self) -> bool:
        stamps = self.stamps()
        return self.unchanged(stamps) == stamps.keys() == self.files.keys()

    def months(self, path: str) -> set[str]:
        return {month for dump in self.files[path]["dumps"] for month in dump["months"]}

    def dumps(self) -> list[dict[str, Any]]:
        return [dump for entry in self.files.values() for dump in entry["dumps"]]

    def totals(self) -> dict[str, int]:
        return {count: sum(dump[count] for dump in self.dumps()) for count in COUNTS}

    def profiles(self) -> list[str]:
        """The content of the campaign's users files, as digests."""
        name = self.campaign.name
        sources = self.lake.keys("profiles", "source", campaign=name)
        return sorted(
            self.lake.cell("profiles", campaign=name, source=source).facts.get("content", "") for source in sources
        )

    def withdraw(self) -> None:
        """Before cells are replaced, so that a crash among them makes the next run read everything."""
        self._path.unlink(missing_ok=True)

    def save(self, files: dict[str, dict[str, Any]]) -> None:
        self.files, self.exists, self._saved_options = files, True, self._options()
        write_text(self._path, json.dumps({"options": self._saved_options, "files": files}))


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]
