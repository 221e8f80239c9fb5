"""Brings a campaign's `posts` cells in line with its files, reading only those that it must."""

from collections import Counter
from functools import partial
from pathlib import Path
from shutil import rmtree
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from io_pipeline.ingest.dumps import dumps_in
from io_pipeline.ingest.filters import subreddit_names
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.ingest.staging import StagedDump, Stager
from io_pipeline.lake.campaigns import Campaign
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.database import sql_fingerprint
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track


def refresh_posts(lake: Lake, name: str) -> Manifest:
    """Nothing in the lake changes until every file has been read without a fault."""
    campaign = lake.campaign(name)
    with lake.home.lock("dump_files", name):
        manifest = Manifest(lake, campaign)
        if not manifest.is_current():
            folder = lake.engine.scratch / f"staging-{name}"
            try:
                _Refresh(lake, campaign, manifest, folder).run()
            finally:
                rmtree(folder, ignore_errors=True)
        return manifest


class _Refresh:
    def __init__(self, lake: Lake, campaign: Campaign, manifest: Manifest, folder: Path) -> None:
        self.lake, self.campaign, self.manifest = lake, campaign, manifest
        self.stager = Stager(lake, campaign, folder)
        self.stamps = manifest.stamps()
        # A sample of some subreddits' authors depends on all the files together.
        self.unchanged = set() if campaign.filters.authors_of else manifest.unchanged(self.stamps)
        self.staged: dict[str, list[StagedDump]] = {}
        self.authors: pa.Table | None = None

    def run(self) -> None:
        months = self._stage()
        self.authors = self._sampled_authors()
        self.manifest.withdraw()
        accounting = track(ordered_map(self._publish_month, months, 2), "months", total=len(months))
        by_month = dict(zip(months, accounting, strict=True))
        files = {path: self.manifest.files[path] for path in self.unchanged}
        for path, dumps in self.staged.items():
            earlier = files[path]["dumps"] if path in files else [{"months": {}}] * len(dumps)
            files[path] = {
                "stamp": self.stamps[path],
                "role": self.campaign.role if any(dump.is_split_by_role for dump in dumps) else None,
                "dumps": [self._entry(*pair, by_month) for pair in zip(dumps, earlier, strict=True)],
            }
            self._publish_side_tables(path, dumps)
        for table in ("rejected_rows", "profiles"):
            kept = {fingerprint(path) for path in files}
            for source in set(self.lake.keys(table, "source", campaign=self.campaign.name)) - kept:
                self.lake.cell(table, campaign=self.campaign.name, source=source).delete()
        self.manifest.save(dict(sorted(files.items())))

    def _stage(self) -> list[str]:
        """Read the changed files, then the others that share a month with them. Returns the months to rebuild."""
        changed = [path for path in self.stamps if path not in self.unchanged]
        self._stage_files(changed)
        months = {month for dump in self.stager.staged for month in dump.months}
        for path in self.manifest.files.keys() - self.unchanged:
            months |= self.manifest.months(path)
        if not self.unchanged:
            months |= set(self.lake.months(self.campaign.name))
        self._stage_files([path for path in sorted(self.unchanged) if self.manifest.months(path) & months])
        return sorted(months)

    def _stage_files(self, paths: list[str]) -> None:
        found = [(path, dump) for path in paths for dump in dumps_in(self.lake.home.root / path)]
        self.staged |= {path: [] for path in paths}
        staged = track(self.stager.stage([dump for _, dump in found]), "files", total=len(found))
        for (path, _), dump in zip(found, staged, strict=True):
            self.staged[path].append(dump)

    def _sampled_authors(self) -> pa.Table:
        files = [file for dump in self.stager.staged for file in dump.files()]
        if not (self.campaign.filters.authors_of and files):
            return pa.table({name: pa.array([], pa.string()) for name in ("platform", "account_id")})
        with self.lake.connect() as database:
            database.attach("staged_posts", files)
            return database.arrow(
                "staging/sampled_authors", subreddits=subreddit_names(self.campaign.filters.authors_of)
            )

    def _publish_month(self, month: str) -> dict[int, dict[str, int]]:
        """Returns the rows and duplicates that each staged dump has in the month."""
        name = self.campaign.name
        sources = []
        with self.lake.connect() as database:
            if files := [file for dump in self.stager.staged for file in dump.files(month)]:
                database.attach("staged_posts", files)
                database.register("sampled_authors", self.authors)
                database.bind(has_sampled_authors=bool(self.campaign.filters.authors_of))
                database.view("staging/month_rows")
                database.table("staging/merged_repeats")
                sources = database.run("staging/month_accounting").fetchall()

            def build(target: Path) -> Facts:
                rows = database.write("staging/posts", target, campaign=name, month=month)
                database.attach("posts", [target])
                return {"rows": rows, **database.row("features/post_counts")}

            if sources:
                # Fingerprinted by content, so a month that an edit did not touch leaves later tables alone.
                content = sum(digest for _, _, digest, _ in sources)
                logic = sql_fingerprint("staging/posts", "staging/merged_repeats")
                self.lake.cell("posts", campaign=name, month=month).refresh(fingerprint(content, logic), build)
            else:
                derived = {folder.name for folder in self.lake.home.lake.glob("*")} - {"posts"}
                for table in (*derived, "posts"):
                    self.lake.cell(table, campaign=name, month=month).delete()
        return {source: {"rows": rows, "duplicates": int(repeats)} for source, rows, _, repeats in sources}

    def _entry(self, dump: StagedDump, earlier: dict[str, Any], by_month: dict[str, Any]) -> dict[str, Any]:
        months = {month: counts for month, counts in earlier["months"].items() if month not in by_month}
        months |= {month: sources[dump.number] for month, sources in by_month.items() if dump.number in sources}
        total: Counter[str] = sum(map(Counter, months.values()), Counter())
        return {
            "name": str(dump.dump),
            "format": dump.format,
            "months": months,
            "read": dump.read,
            "kept": total["rows"] - total["duplicates"],
            "duplicates": total["duplicates"],
            "filtered": dump.filtered + dump.posts - total["rows"],
            "non_post": dump.non_post,
            "rejected": dump.rejected,
        }

    def _publish_side_tables(self, path: str, dumps: list[StagedDump]) -> None:
        profile_files = [file for dump in dumps for file in dump.profile_files()]
        rejects = [
            {"campaign": self.campaign.name, "file": str(dump.dump), "line": reject.line, "reason": reject.reason}
            for dump in dumps
            for reject in dump.rejects
        ]
        for table, parts, build in [
            ("rejected_rows", rejects, partial(_write_rows, rejects)),
            ("profiles", profile_files, partial(self._combine, profile_files)),
        ]:
            cell = self.lake.cell(table, campaign=self.campaign.name, source=fingerprint(path))
            if parts:
                cell.rebuild(build)
            else:
                cell.delete()

    def _combine(self, files: list[Path], target: Path) -> Facts:
        with self.lake.connect() as database:
            database.attach("parts", files)
            return {"rows": database.write("staging/combined", target), **database.row("staging/parts_digest")}


def _write_rows(rows: list[dict[str, Any]], target: Path) -> Facts:
    pq.write_table(pa.Table.from_pylist(rows), target)
    return {"rows": len(rows)}
