"""While the UI is up, new campaigns and changed dump files are read, and what they affect is rebuilt."""

import json
import time

import dagster as dg

from io_pipeline.assets.execution import CAMPAIGNS_TAG
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.upkeep import is_idle, show_the_lake, tidy_up
from io_pipeline.errors import UserError
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.catalog import TARGETS
from io_pipeline.pipeline.states import Kind, States
from io_pipeline.tracking.store import running_ui

# A file that changed this recently may still be arriving.
_SETTLING_SECONDS = 5
# Dagster gives a tick a minute.
_SECONDS_TO_SHOW = 30


def _attempt(lake: Lake, name: str) -> str | None:
    """Stands for all that could make a run of the campaign end otherwise. None while its files are arriving."""
    try:
        manifest = Manifest(lake, name)
        if any(0 <= time.time() - modified / 1e9 < _SETTLING_SECONDS for _, modified in manifest.stamps.values()):
            return None
        dumps = manifest.fingerprint()
    except UserError as error:
        dumps = str(error)
    return fingerprint(dumps, lake.settings.model_dump_json(), [table.code for table in TARGETS["coordination"]])


def _wanted_runs(lake: Lake) -> dict[tuple[str, str], str]:
    """By job and campaigns, with the attempt that each would be."""
    states = States(lake)
    built = []
    wanted = {}
    for name in lake.campaigns:
        state = states.campaign(name, TARGETS["tables"])
        if state.kind == Kind.CURRENT:
            built.append(name)
        elif attempt := _attempt(lake, name):
            wanted["tables", name] = fingerprint(attempt, str(state))
    state = states.target("coordination")
    if built and state.kind != Kind.CURRENT:
        wanted["coordination", ",".join(built)] = fingerprint([_attempt(lake, name) for name in built], str(state))
    return wanted


def new_data_sensor(jobs: list) -> dg.SensorDefinition:
    @dg.sensor(jobs=jobs, minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
    def new_data(context: dg.SensorEvaluationContext, lake: LakeResource) -> dg.SensorResult | dg.SkipReason:
        """Keeps the tables and the co-URLs up to date. A run that fails is tried again once a file or a setting changes."""
        tidy_up(lake, context.instance)
        if not is_idle(context.instance):
            return dg.SkipReason("Waiting for other runs to end.")
        if not running_ui(lake.home):
            show_the_lake(lake, context.instance, seconds=_SECONDS_TO_SHOW)
        wanted = _wanted_runs(lake)
        tried = set(json.loads(context.cursor or "[]"))
        new = [run for run, attempt in wanted.items() if fingerprint(run, attempt) not in tried]
        # Pairs cross campaigns, so they are counted once, after all the tables.
        chosen = [run for run in new if run[0] == "tables"] or new
        cursor = [fingerprint(run, attempt) for run, attempt in wanted.items() if run in chosen or run not in new]
        requests = [dg.RunRequest(job_name=job, tags={CAMPAIGNS_TAG: campaigns}) for job, campaigns in chosen]
        return dg.SensorResult(requests, cursor=json.dumps(cursor))

    return new_data
