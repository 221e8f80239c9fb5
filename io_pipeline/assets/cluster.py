"""Runs on a Dask cluster. Each run is one task, so campaigns, months and shares of a search spread over the workers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import dagster as dg
from dagster_dask.executor import DaskExecutor, query_on_dask_worker
from distributed import Client


class _RunPerTask(DaskExecutor):
    """dagster-dask names a task after its job and step alone, so two runs at once would get one run's result."""

    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        run, steps = plan_context.dagster_run, list(execution_plan.step_keys_to_execute)
        arguments = (
            plan_context.reconstructable_job,
            run,
            plan_context.run_config,
            steps,
            plan_context.instance.get_ref(),
            None,
        )
        with Client(self.cluster_configuration["address"], set_as_default=False) as client:
            # Bound beforehand, as Dask would look inside the arguments, which Dagster's records forbid.
            yield from client.submit(
                partial(query_on_dask_worker, [], *arguments), key=f"{run.job_name}-{run.run_id}"
            ).result()


def worker_count(scheduler: str) -> int:
    with Client(scheduler, set_as_default=False) as client:
        return len(client.nthreads())


def cluster_executor(scheduler: str) -> dg.ExecutorDefinition:
    return dg.ExecutorDefinition("dask", executor_creation_fn=lambda _: _RunPerTask("existing", {"address": scheduler}))
