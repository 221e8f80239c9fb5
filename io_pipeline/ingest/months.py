"""One month of a campaign's `posts`, from its staged dumps and the stored posts of those that are missing."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from io_pipeline.ingest.manifest import Manifest
from io_pipeline.ingest.staging import StagedDump
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.database import Database
from io_pipeline.lake.files import fingerprint

# The rows and the duplicates that each dump has in a month, by the dump's key.
MonthCounts = dict[str, dict[str, int]]


def dump_key(path: str, place: int) -> str:
    """Names a dump by its file and its place among that file's dumps."""
    return fingerprint(path, place)


@dataclass(frozen=True)
class MonthWriter:
    manifest: Manifest
    staged: dict[str, list[StagedDump]]
    sampled_authors: pa.Table
    scratch: Path
    code: str

    def write(self, month: str) -> MonthCounts:
        # In the order in which they were staged, which is the number that their rows carry.
        keys = [dump_key(path, place) for path, dumps in self.staged.items() for place in range(len(dumps))]
        files = [file for dumps in self.staged.values() for dump in dumps for file in dump.files(month)]
        carried = self._rows_of_missing_dumps(month)
        for key in carried:
            files.append(self._carry(month, key, source=len(keys)))
            keys.append(key)

        with self.manifest.lake.connect() as database:
            sources = self._merge(database, files) if files else []
            if sources:
                self._store(database, month, keys, {keys[source]: digest for source, _, digest, _ in sources})
            else:
                self.manifest.posts(month).delete()

        # A missing dump's own repeats were merged long ago, and still count as its duplicates.
        counts = {key: {"rows": rows, "duplicates": rows} for key, rows in carried.items()}
        for source, rows, _, repeats in sources:
            held = carried.get(keys[source], rows)
            counts[keys[source]] = {"rows": held, "duplicates": held - rows + int(repeats)}
        return counts

    def _rows_of_missing_dumps(self, month: str) -> dict[str, int]:
        return {
            dump_key(path, place): dump["months"][month]["rows"]
            for path in self.manifest.missing
            for place, dump in enumerate(self.manifest.files[path]["dumps"])
            if month in dump["months"]
        }

    def _carry(self, month: str, key: str, source: int) -> Path:
        stored = self.manifest.posts(month).path
        origins = stored.with_stem("origins")
        target = self.scratch / f"carried-{month}-{source}.parquet"
        with self.manifest.lake.connect() as database:
            database.attach("stored_posts", [stored])
            database.attach("origins", [origins] if origins.exists() else [])
            database.write("staging/carried_posts", target, dump=key, source=source)
        return target

    def _merge(self, database: Database, files: list[Path]) -> list[tuple[int, int, int, int]]:
        """For each dump: its number, its rows, their digest, and how many repeat another."""
        database.attach("staged_posts", files)
        database.register("sampled_authors", self.sampled_authors)
        database.bind(has_sampled_authors=bool(self.manifest.campaign.filters.authors_of and self.staged))
        database.view("staging/month_rows")
        database.table("staging/merged_repeats")
        return database.run("staging/month_accounting").fetchall()

    def _store(self, database: Database, month: str, keys: list[str], digests: dict[str, int]) -> None:
        # Later tables follow the content, so a month that an edit did not touch leaves them alone.
        content = fingerprint(sum(digests.values()), self.code)

        def build(target: Path) -> Facts:
            rows = database.write("staging/posts", target, campaign=self.manifest.campaign.name, month=month)
            if len(digests) > 1:
                # If one of the dumps goes missing, this says which posts to keep.
                database.write("staging/origins", target.with_stem("origins"), dumps=keys)
            database.attach("posts", [target])
            return {"rows": rows, "content": content, **database.row("features/post_counts")}

        self.manifest.posts(month).refresh(fingerprint(content, digests), build)
