"""Brings a campaign's `posts` cells in line with its files, reading only those that it must."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from io_pipeline.errors import UserError
from io_pipeline.ingest.dumps import dumps_in
from io_pipeline.ingest.filters import subreddit_names
from io_pipeline.ingest.manifest import SIDE_TABLES, Manifest, describe_missing
from io_pipeline.ingest.months import MonthCounts, MonthWriter, dump_key
from io_pipeline.ingest.staging import StagedDump, Stager
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.files import fingerprint
from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track

# The dumps of each file that was read.
Staged = dict[str, list[StagedDump]]


def refresh_posts(manifest: Manifest, code: str) -> None:
    """Nothing in the lake changes until every file has been read without a fault."""
    lake = manifest.lake
    with TemporaryDirectory(dir=lake.engine.scratch, ignore_cleanup_errors=True) as folder:
        staged, months = _stage(manifest, Stager(lake, manifest.campaign, Path(folder)), code)
        _require_readable(manifest, staged, months)
        writer = MonthWriter(manifest, staged, _sampled_authors(manifest, staged), Path(folder), code)
        manifest.note_unfinished(list(staged), months)
        counts = track(ordered_map(writer.write, months, 2), "months", total=len(months))
        by_month = dict(zip(months, counts, strict=True))
        for path, dumps in staged.items():
            _write_side_tables(manifest, path, dumps, code)

    files = {path: _file_entry(manifest, path, staged, by_month) for path in [*manifest.stamps, *manifest.missing]}
    for table in SIDE_TABLES:
        kept = {manifest.side_cell(table, path) for path in files}
        for cell in set(lake.cells(table, "source=*", campaign=manifest.campaign.name)) - kept:
            cell.delete()
    manifest.save(files, code)


def _stage(manifest: Manifest, stager: Stager, code: str) -> tuple[Staged, list[str]]:
    """Read the changed files, then the others that share a month with them. Also returns the months to rebuild."""
    unchanged = manifest.unchanged(code)
    outdated = manifest.files.keys() - unchanged - set(manifest.missing)
    # A sample of some subreddits' authors depends on all the files together.
    if manifest.campaign.filters.authors_of and (
        outdated or manifest.stamps.keys() - unchanged or manifest.unsound_months
    ):
        outdated |= unchanged
        unchanged = set()
    staged = _stage_files(stager, [path for path in manifest.stamps if path not in unchanged])

    months = manifest.unsound_months | {month for dump in stager.staged for month in dump.months}
    months |= {month for path in outdated for month in manifest.months(path)}
    staged |= _stage_files(stager, [path for path in sorted(unchanged) if manifest.months(path) & months])
    return staged, sorted(months)


def _stage_files(stager: Stager, paths: list[str]) -> Staged:
    found = [(path, dump) for path in paths for dump in dumps_in(stager.lake.home.root / path)]
    staged: Staged = {path: [] for path in paths}
    results = track(stager.stage([dump for _, dump in found]), "files", total=len(found))
    for (path, _), dump in zip(found, results, strict=True):
        staged[path].append(dump)
    return staged


def _require_readable(manifest: Manifest, staged: Staged, months: list[str]) -> None:
    """The rows of a missing file can be kept as they are, but not made again."""
    for path in manifest.missing:
        cells = [manifest.posts(month) for month in manifest.months(path) & set(months)]
        lost = [cell.path for cell in cells if cell.is_damaged or not cell.path.exists()]
        if lost or manifest.has_damaged_side_table(path):
            cause = f"{min(lost, default='A table of it')} is damaged"
        elif not manifest.has_same_options(path):
            cause = "Its options have changed"
        elif staged and manifest.campaign.filters.authors_of:
            cause = "Its sample of authors rests on all its files"
        else:
            continue
        raise UserError(f"{manifest.campaign.name} needs a file back. {cause}. {describe_missing(manifest)}")


def _sampled_authors(manifest: Manifest, staged: Staged) -> pa.Table:
    subreddits = subreddit_names(manifest.campaign.filters.authors_of)
    files = [file for dumps in staged.values() for dump in dumps for file in dump.files()] if subreddits else []
    if not files:
        return pa.table({name: pa.array([], pa.string()) for name in ("platform", "account_id")})
    with manifest.lake.connect() as database:
        database.attach("staged_posts", files)
        return database.arrow("staging/sampled_authors", subreddits=subreddits)


def _file_entry(manifest: Manifest, path: str, staged: Staged, by_month: dict[str, MonthCounts]) -> dict[str, Any]:
    earlier = manifest.files.get(path, {"dumps": []})
    if path in staged:
        is_split = any(dump.is_split_by_role for dump in staged[path])
        entry = {"stamp": manifest.stamps[path], "role": manifest.campaign.role if is_split else None}
    else:
        entry = earlier
    dumps = []
    for place, dump in enumerate(staged.get(path, earlier["dumps"])):
        before = earlier["dumps"][place]["months"] if earlier["dumps"][place:] else {}
        months = {month: counts for month, counts in before.items() if month not in by_month}
        key = dump_key(path, place)
        months |= {month: counts[key] for month, counts in by_month.items() if key in counts}
        dumps.append(_dump_entry(dump, months, bool(manifest.campaign.filters.authors_of)))
    return {**entry, "dumps": dumps}


def _dump_entry(
    dump: StagedDump | dict[str, Any], months: dict[str, dict[str, int]], is_sampled: bool
) -> dict[str, Any]:
    """From a dump that was just read, or from its earlier entry. Only a sample of authors may leave staged posts out."""
    rows = sum(counts["rows"] for counts in months.values())
    duplicates = sum(counts["duplicates"] for counts in months.values())
    if isinstance(dump, StagedDump):
        counts = dump.outcomes.counts
        dump = {
            "name": str(dump.dump),
            "format": dump.format,
            "read": counts["read"],
            "filtered": counts["filtered"] + (counts["posts"] - rows if is_sampled else 0),
            "non_post": counts["notices"] + counts["profiles"],
            "rejected": dump.outcomes.rejected,
        }
    return {**dump, "months": months, "kept": rows - duplicates, "duplicates": duplicates}


def _write_side_tables(manifest: Manifest, path: str, dumps: list[StagedDump], code: str) -> None:
    profile_files = [file for dump in dumps for file in dump.profile_files()]
    rejects = [
        {"campaign": manifest.campaign.name, "file": str(dump.dump), "line": reject.line, "reason": reject.reason}
        for dump in dumps
        for reject in dump.outcomes.rejects
    ]

    def write_rejects(target: Path) -> Facts:
        pq.write_table(pa.Table.from_pylist(rejects), target)
        return {"rows": len(rejects)}

    def write_profiles(target: Path) -> Facts:
        with manifest.lake.connect() as database:
            database.attach("parts", profile_files)
            return {"rows": database.write("staging/combined", target), **database.row("staging/parts_digest")}

    version = fingerprint(manifest.stamps[path], manifest.options, manifest.campaign.role, code)
    for table, rows, write in [("rejected_rows", rejects, write_rejects), ("profiles", profile_files, write_profiles)]:
        if rows:
            manifest.side_cell(table, path).refresh(version, write)
        else:
            manifest.side_cell(table, path).delete()
