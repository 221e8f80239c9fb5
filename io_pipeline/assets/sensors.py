"""While the UI is up, new campaigns and changed dump files are read, and the months that they affect rebuilt."""

import json
import time
from collections.abc import Iterator

import dagster as dg

from io_pipeline.assets.partitions import backfill_tags, sync_campaigns
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.upkeep import close_abandoned_runs
from io_pipeline.errors import UserError
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.targets import stale_cells

_TAG = "io_pipeline/sensor"
_ACTIVE = [dg.DagsterRunStatus[name] for name in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED")]
# A file that changed this recently may still be arriving.
_SETTLING_SECONDS = 5


def _requests(lake: Lake, seen: dict[str, list[str]], context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
    """`seen` has each campaign's files and the last step asked for, so that a step that fails is not repeated."""
    for name, campaign in lake.campaigns.items():
        try:
            manifest = Manifest(lake, campaign)
            stamps, is_read = manifest.stamps(), manifest.is_current()
        except UserError as error:
            context.log.warning(f"{name}: {error}")
            continue
        if any(0 <= time.time() - modified / 1e9 < _SETTLING_SECONDS for _, modified in stamps.values()):
            continue
        files = fingerprint(stamps, campaign.model_dump(mode="json"))
        step = seen[name][1] if seen.get(name, [""])[0] == files else "new"
        if step == "new" and not is_read:
            seen[name] = [files, "read"]
            yield dg.RunRequest(job_name="read_dumps", tags={_TAG: name, "dagster/partition": name})
        elif step in ("new", "read") and is_read:
            stale = stale_cells(lake, name, {"coordination"})
            seen[name] = [files, "built" if stale or step == "read" else "done"]
            if stale:
                assets = [dg.AssetKey(asset) for asset in stale]
                yield dg.RunRequest(
                    job_name="backfill",
                    asset_selection=assets,
                    asset_check_keys=[],
                    tags={_TAG: name, **backfill_tags(name, stale)},
                )


def new_data_sensor(jobs: list) -> dg.SensorDefinition:
    @dg.sensor(jobs=jobs, minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
    def new_data(context: dg.SensorEvaluationContext, lake: LakeResource) -> dg.SensorResult | dg.SkipReason:
        """Reads new campaigns and changed files, rebuilds the months that they affect, and then the edges."""
        sync_campaigns(lake, context.instance)
        close_abandoned_runs(lake, context.instance)
        if context.instance.get_runs_count(dg.RunsFilter(statuses=_ACTIVE)):
            return dg.SkipReason("Waiting for other runs to end.")
        seen = {name: state for name, state in json.loads(context.cursor or "{}").items() if name in lake.campaigns}
        requests = list(_requests(lake, seen, context))
        if not requests and any(step == "built" for _, step in seen.values()):
            seen = {name: [files, "done" if step == "built" else step] for name, (files, step) in seen.items()}
            requests = [dg.RunRequest(job_name="edges")]
        return dg.SensorResult(requests, cursor=json.dumps(seen))

    return new_data
