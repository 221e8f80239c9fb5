import dagster as dg

from io_pipeline.assets.launch import Launcher
from io_pipeline.assets.partitions import range_tags

MONTHS = ["2019-01", "2019-02", "2019-03"]


def test_a_job_backfill_builds_its_range_and_not_the_cell_in_its_other_tags(space):
    for name in "ab":
        rows = [{"account_id": name, "posted_at": f"{month}-10 10:00", "urls": "a.example/1"} for month in MONTHS]
        space.add(name, space.write(f"{name}.csv", rows))
    # Dagster gives every run of a job's backfill the tags of the backfill's first cell.
    first_cell = {"dagster/partition/campaign": "a", "dagster/partition/month": "2019-01"}
    with Launcher(space.lake()) as launcher:
        for name in "ab":
            launcher.run("tables", tags=first_cell | range_tags(f"{name}|2019-01", f"{name}|2019-03"))
        recorded = launcher.instance.get_materialized_partitions(dg.AssetKey("url_shares"))
    cells = {f"{name}|{month}" for name in "ab" for month in MONTHS}
    assert set(space.column("select campaign || '|' || month from url_shares")) == recorded == cells
