"""Deletes the Dagster runs that may quote a campaign: those that failed on its rows, and those that previewed them."""

import sqlite3
from contextlib import closing

import dagster as dg

from io_pipeline.assets.execution import CAMPAIGNS_TAG
from io_pipeline.assets.upkeep import open_instance
from io_pipeline.lake.home import Home

_QUOTING = {dg.DagsterEventType.ASSET_MATERIALIZATION, dg.DagsterEventType.STEP_FAILURE}


def delete_quoting_runs(home: Home, campaign: str) -> int:
    with open_instance(home) as instance:
        runs = [run for run in instance.get_runs() if _may_concern(run, campaign)]
        previewed: set[dg.AssetKey] = set()
        deleted = 0
        for run in runs:
            events = [entry.dagster_event for entry in instance.all_logs(run.run_id, _QUOTING) if entry.dagster_event]
            shown = [
                event.step_materialization_data.materialization for event in events if event.is_step_materialization
            ]
            assets = {one.asset_key for one in shown if "preview" in one.metadata}
            if assets or len(shown) < len(events):
                instance.delete_run(run.run_id)
                previewed |= assets
                deleted += 1
        # An asset keeps a copy of its latest event. The UI records the tables again when it next looks.
        instance.wipe_assets(list(previewed))
    # SQLite leaves deleted rows in its files until they are rewritten.
    for path in home.dagster.rglob("*.db") if deleted else ():
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("vacuum")
            database.execute("pragma wal_checkpoint(truncate)")
    return deleted


def _may_concern(run: dg.DagsterRun, campaign: str) -> bool:
    """A run that names no campaign was for all."""
    if CAMPAIGNS_TAG in run.tags:
        return campaign in run.tags[CAMPAIGNS_TAG].split(",")
    first, last = (
        run.tags.get(f"dagster/asset_partition_range_{end}", "").partition("|")[0] for end in ("start", "end")
    )
    return not first or first != last or first == campaign
