"""The target `accounts`."""

from collections.abc import Iterator

import dagster as dg

from io_pipeline.assets.faults import explaining
from io_pipeline.assets.metadata import preview
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.studies import study_asset
from io_pipeline.assets.tables import account_activity, cell_asset, posts
from io_pipeline.workflows.accounts import AccountsStudy

account_habits = cell_asset(
    "account_habits", "Each account's sums of words, marks, mentions and hours.", [posts], group="accounts"
)
account_clients = cell_asset("account_clients", "Each account's posts through each client.", [posts], group="accounts")


@dg.asset(
    deps=[account_habits, account_clients, account_activity],
    group_name="accounts",
    kinds={"duckdb"},
    output_required=False,
)
def account_features(context: dg.AssetExecutionContext, lake: LakeResource) -> Iterator[dg.MaterializeResult]:
    """The 45 features of each of the study's accounts."""
    with explaining(context):
        study = AccountsStudy(lake)
        study.prepare()
        cell = study.stored_features()
        yield dg.MaterializeResult(metadata={"dagster/row_count": cell.facts["rows"], **preview(lake, cell.path)})


accounts_study = study_asset(
    "accounts_study",
    AccountsStudy,
    "Four classifiers, unseen campaigns, and how each campaign posts.",
    [account_features],
)
