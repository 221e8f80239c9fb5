"""Deletes from the home's MLflow store the artifacts that name a campaign's accounts or quote its posts."""

from collections.abc import Iterator
from typing import Any

from io_pipeline.lake.lake import Lake
from io_pipeline.tracking.store import embedded_client

NAMING_ARTIFACTS = {
    "model_input", "predictions", "interacting_controls", "retweet_network", "figure_3_retweet_network", "top_lists",
    "repeated_texts", "in_the_wild", "table_vii", "verdict_model",
}  # fmt: skip
# The ends of the parameters that list a run's campaigns.
_CAMPAIGN_PARAMETERS = ("campaigns", "apply_to")


def delete_naming_artifacts(lake: Lake, campaign: str) -> int:
    """Parameters, metrics, models and the other tables stay. Returns the number of files deleted."""
    folder = lake.home.mlflow / "artifacts"
    files = [file for file in folder.glob("*/*/artifacts/**/*.*") if file.stem in NAMING_ARTIFACTS]
    if not files:
        return 0
    runs = {run.info.run_id for run in _all_runs(lake) if _used(run, campaign)}
    own = [file for file in files if file.relative_to(folder).parts[1] in runs]
    for file in own:
        file.unlink()
    return len(own)


def _all_runs(lake: Lake) -> Iterator[Any]:
    """Those that were deleted in MLflow's UI too, as their files stay."""
    from mlflow.entities import ViewType

    client = embedded_client(lake.home)
    experiments = [one.experiment_id for one in client.search_experiments(ViewType.ALL)]
    token = None
    while True:
        page = client.search_runs(experiments, run_view_type=ViewType.ALL, page_token=token)
        yield from page
        if not (token := page.token):
            return


def _used(run: Any, campaign: str) -> bool:
    return any(
        repr(campaign) in value for name, value in run.data.params.items() if name.endswith(_CAMPAIGN_PARAMETERS)
    )
