"""Turns faults that a user can mend into Dagster failures that show their one line."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from io_pipeline.assets.upkeep import PROCESS_TAG
from io_pipeline.errors import CannotRun, describe_fault
from io_pipeline.lake.processes import this_process

# On a run with this tag, a study that the data do not support is skipped and does not fail.
SKIP_TAG = "io_pipeline/skip_unsupported"


@contextmanager
def explaining(context: dg.AssetExecutionContext) -> Iterator[None]:
    if PROCESS_TAG not in context.run.tags:
        context.instance.add_run_tags(context.run.run_id, {PROCESS_TAG: this_process()})
    try:
        yield
    except CannotRun as reason:
        if SKIP_TAG not in context.run.tags:
            target = context.assets_def.group_names_by_key[context.asset_key]
            raise dg.Failure(f"{target} cannot run: {reason}", allow_retries=False) from None
        context.log.warning(f"Skipped: {reason}")
    except Exception as error:
        if message := describe_fault(error):
            raise dg.Failure(message, allow_retries=False) from None
        raise
