"""The target `content`."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from io_pipeline.assets.faults import explaining
from io_pipeline.assets.metadata import markdown_table
from io_pipeline.assets.partitions import MONTHS
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.studies import study_asset
from io_pipeline.assets.tables import account_activity, cell_asset, posts, url_shares
from io_pipeline.progress import track
from io_pipeline.workflows.content import ContentStudy

# With any other type, Dagster would try to store one output for a whole range of months.
_NOTHING: Any = dg.Nothing

post_features = cell_asset(
    "post_features",
    "One row per post and URL: the features that need no training.",
    [posts, url_shares],
    group="content",
)


@dg.asset(
    deps=[post_features, account_activity], group_name="content", kinds={"scikitlearn"}, output_required=False,
    dagster_type=_NOTHING, partitions_def=MONTHS, backfill_policy=dg.BackfillPolicy.single_run(),
)  # fmt: skip
def content_months(context: dg.AssetExecutionContext, lake: LakeResource) -> Iterator[dg.Output[None]]:
    """One month's classifiers for tasks 1 to 5 and their variations. A month without both classes is skipped."""
    with explaining(context):
        study = ContentStudy(lake)
        with study.noting_refusal():
            study.prepare()
        held, keys = set(study.months()), ["task", "model", "train_on", "test_on"]
        for month in track(context.partition_keys, "content", unit=" months"):
            records = (
                [record for record in study.records(month) if record["variant"] == "monthly"] if month in held else []
            )
            rows = [[*map(one.get, keys), one.get("skipped") or f"{one['metrics']['macro_f1']:.3f}"] for one in records]
            results = (
                markdown_table([*keys, "macro-F1, or why it was skipped"], rows) if rows else "Skipped: no IO posts."
            )
            context.add_asset_metadata({"results": results}, partition_key=month)
        yield dg.Output(None)


content_study = study_asset(
    "content_study", ContentStudy, "All months together: the paper's tables, regression and figures.", [content_months]
)
