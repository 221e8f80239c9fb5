"""The one step of every run: it builds the selected tables, and reports them."""

from collections.abc import Iterator, Mapping

import dagster as dg

from io_pipeline.assets.mirror import Event, run_events
from io_pipeline.assets.partitions import Partition, Span, selected_partitions
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.specs import asset_specs, check_specs
from io_pipeline.assets.upkeep import PROCESS_TAG
from io_pipeline.errors import UserError, describe_fault, is_interruption
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.processes import this_process
from io_pipeline.pipeline.builder import Builder
from io_pipeline.pipeline.catalog import TABLES
from io_pipeline.pipeline.declaration import Table
from io_pipeline.pipeline.removal import withdraw_refused
from io_pipeline.pipeline.requests import Request
from io_pipeline.pipeline.states import States

# For a run without partitions: its campaigns, separated by commas. Without the tag, it is for all.
CAMPAIGNS_TAG = "io_pipeline/campaigns"
# As 2/8: the run does only that share of a study's fits, for a later one to find done.
SHARE_TAG = "io_pipeline/share"


def table_assets(span: Span) -> dg.AssetsDefinition:
    """The step has no inputs and yields no outputs, because Dagster would derive partitions from the run's tags for both."""
    specs = asset_specs(span)
    checks = {spec.get_python_identifier(): spec for spec in check_specs()}
    assets = {spec.key.to_user_string(): spec.key for spec in specs}
    outputs = {name: dg.Out(dg.Nothing, is_required=False) for name in [*assets, *checks]}

    @dg.op(out=outputs)
    def build(context: dg.OpExecutionContext, lake: LakeResource) -> Iterator[Event]:
        """Builds the selected tables, and whatever they need that is missing or stale."""
        if PROCESS_TAG not in context.run.tags:
            context.instance.add_run_tags(context.run.run_id, {PROCESS_TAG: this_process()})
        try:
            yield from _build(context, lake)
        except Exception as error:
            if is_interruption(error):
                raise KeyboardInterrupt from None
            if not (message := describe_fault(error)):
                raise
            raise dg.Failure(message, {"fault": type(error).__name__}, allow_retries=False) from None

    return dg.AssetsDefinition(
        node_def=build,
        specs=specs,
        keys_by_input_name={},
        keys_by_output_name=assets,
        check_specs_by_output_name=checks,
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )


def _build(context: dg.OpExecutionContext, lake: Lake) -> Iterator[Event]:
    tags = context.run.tags
    tables = [table for name, table in TABLES.items() if dg.AssetKey(name) in context.selected_asset_keys]
    backfills = max((table.partitioning.backfills for table in tables), key=len, default=())
    partitions = selected_partitions(tags, backfills, context.instance)
    request = Request(
        tables, _campaigns(lake, partitions, tags), sorted({one.month for one in partitions if one.month}) or None
    )
    builder = Builder(lake, context.run.run_id)
    done: list[Table] = []
    refusals = []
    try:
        request.read_dumps(builder)
        if SHARE_TAG in tags:
            request.build_share(builder, *map(int, tags[SHARE_TAG].split("/")))
            return
        for table, reason in request.build(builder):
            if reason:
                refusals.append(f"{table.name} cannot run: {reason}")
                context.log.warning(refusals[-1])
            elif table in tables:
                done.append(table)
        withdraw_refused(lake, tables)
    except Exception:
        yield from _report(context, builder, done, partitions)
        raise
    yield from _report(context, builder, done, partitions)
    # A backfill of assets, unlike a job, would wait for ever for one that was skipped.
    if refusals and "dagster/backfill" in tags and context.job_name.startswith("__"):
        raise UserError(" ".join(refusals))


def _campaigns(lake: Lake, partitions: list[Partition], tags: Mapping[str, str]) -> list[str]:
    named = [one.campaign for one in partitions] or tags.get(CAMPAIGNS_TAG, "").split(",")
    return [name for name in dict.fromkeys(named) if name] or list(lake.campaigns)


def _report(
    context: dg.OpExecutionContext, builder: Builder, done: list[Table], partitions: list[Partition]
) -> Iterator[Event]:
    """The selected tables that are done, and any that were built for them."""
    states = States(builder.lake)
    checked = {key.asset_key.to_user_string() for key in context.selected_asset_check_keys}
    for name, table in TABLES.items():
        if table in done or name in checked or (table.written_by or table) in builder.written:
            selected = partitions if table.partitioning.backfills else [Partition()]
            with_checks = name in checked or bool(table.checks)
            yield from run_events(context.instance, states, table, selected if table in done else [], with_checks)
