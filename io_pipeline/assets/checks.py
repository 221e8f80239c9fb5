"""Checks of what must always hold. They run with the job `edges`, which ends `coordination`, or with their asset."""

import dagster as dg

from io_pipeline.assets.coordination import co_url_histograms
from io_pipeline.assets.graph import graph_study
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.tables import posts
from io_pipeline.coordination.histograms import TABLE
from io_pipeline.ingest.manifest import COUNTS, Manifest
from io_pipeline.workflows.graph import GraphStudy


def _result(faults: list[str]) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(passed=not faults, description="; ".join(faults[:20]) or None)


@dg.asset_check(asset=posts)
def keys_are_unique(lake: LakeResource) -> dg.AssetCheckResult:
    """No cell holds a post twice, or outside its month."""
    with lake.connect() as database:
        database.attach("posts_cells", lake.files("posts", lake.campaigns))
        return _result([f"{campaign} in {month}" for campaign, month in database.run("checks/bad_keys").fetchall()])


@dg.asset_check(asset=posts)
def rows_are_accounted_for(lake: LakeResource) -> dg.AssetCheckResult:
    """Rows read = kept + duplicates + filtered + non-post + rejected, and the kept ones are all stored."""
    faults = []
    for name, campaign in lake.campaigns.items():
        manifest = Manifest(lake, campaign)
        faults += [
            dump["name"] for dump in manifest.dumps() if dump["read"] != sum(dump[count] for count in COUNTS[1:])
        ]
        stored = sum(lake.cell("posts", campaign=name, month=month).facts.get("rows", 0) for month in lake.months(name))
        if manifest.exists and stored != manifest.totals()["kept"]:
            faults.append(f"{name} stores {stored:,} of {manifest.totals()['kept']:,} posts")
    return _result(faults)


@dg.asset_check(asset=co_url_histograms)
def bins_are_in_range(lake: LakeResource) -> dg.AssetCheckResult:
    """Every bin is from 1 to coordination.bins, with a positive count."""
    with lake.connect() as database:
        database.attach("histogram_cells", [lake.cell(TABLE, month=month).path for month in lake.keys(TABLE, "month")])
        return _result(
            [month for (month,) in database.run("checks/bad_bins", bins=lake.settings.coordination.bins).fetchall()]
        )


@dg.asset_check(asset=graph_study)
def splits_are_disjoint(lake: LakeResource) -> dg.AssetCheckResult:
    """No account was in two of a subtask's training, validation and test sets."""
    return _result(GraphStudy.cell_in(lake).facts.get("overlapping_tasks", []))
