"""The asset that ends each study's target."""

from collections.abc import Iterator

import dagster as dg

from io_pipeline.assets.faults import explaining
from io_pipeline.assets.metadata import study_metadata
from io_pipeline.assets.resources import LakeResource
from io_pipeline.workflows.study import Study


def study_asset(
    name: str, study: type[Study], description: str, deps: list[dg.AssetsDefinition]
) -> dg.AssetsDefinition:
    @dg.asset(
        name=name, description=description, deps=deps, group_name=study.target, kinds={"mlflow"}, output_required=False
    )
    def results(context: dg.AssetExecutionContext, lake: LakeResource) -> Iterator[dg.MaterializeResult]:
        with explaining(context):
            yield dg.MaterializeResult(metadata=study_metadata(lake, study(lake).refresh(context.run.run_id)))

    return results
