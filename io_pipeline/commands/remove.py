"""`io-pipeline remove`: nothing of the campaign's posts or accounts stays in the home. Past runs keep their metrics."""

import shutil
from pathlib import Path

from io_pipeline.lake.campaigns import edit_registry
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.scratch import clear_abandoned
from io_pipeline.pipeline.removal import built_views, delete_campaign, has_cells, restore_views
from io_pipeline.tracking.fetching import FETCHED_MODELS
from io_pipeline.tracking.forgetting import delete_naming_artifacts

_REPORTS = ("report.html", "scores.csv", "network.graphml")
# An error may quote a row, and the runs of format 1 have previews.
_QUOTING_SIGNS = (b"STEP_FAILURE", b'"preview"')


def main(name: str) -> None:
    home = Home.locate()
    lake = Lake(home)
    if not has_cells(lake, name):
        lake.campaign(name)
    home.create()
    # The campaign goes last, so that a removal that was cut short can be repeated.
    deleted = {
        "MLflow artifact(s) that name its accounts or quote its posts": delete_naming_artifacts(lake, name),
        "Dagster run(s) that quote it": _delete_dagster_runs(home, name),
        "report file(s)": _delete([home.reports / file for file in _REPORTS]),
        "fetched model(s)": _delete_fetched_models(home),
        "cache(s) of the text study": _delete(list(home.cache.glob("*")) if _may_be_labelled(lake, name) else []),
    }
    clear_abandoned(home)
    edit_registry(home, remove=[name])
    lake = Lake(home)
    views = built_views(lake)
    deleted["file(s) of tables"] = delete_campaign(lake, name)
    print(f"Removed {name}, and deleted:")
    for what, count in reversed(deleted.items()):
        if count or what.endswith("tables"):
            print(f"  {count:,} {what}")
    print("Its dump files are untouched, and past runs keep their metrics.")
    if home.verdicts_file.exists():
        print(f"Your verdicts are kept, with their accounts' ids, in {home.verdicts_file}.")
    if server := lake.settings.tracking.server:
        print(f"The artifacts on {server} are not in the home, and are untouched too.")
    restore_views(lake, name, views)


def _delete(files: list[Path]) -> int:
    present = [file for file in files if file.is_file()]
    for file in present:
        file.unlink()
    return len(present)


def _delete_fetched_models(home: Home) -> int:
    """One may be a copy of an artifact that is deleted now. Any other is fetched again."""
    folders = list((home.root / FETCHED_MODELS).glob("*"))
    for folder in folders:
        shutil.rmtree(folder)
    return len(folders)


def _may_be_labelled(lake: Lake, name: str) -> bool:
    return name not in lake.campaigns or lake.campaigns[name].role != "unlabelled"


def _delete_dagster_runs(home: Home, name: str) -> int:
    """Dagster takes seconds to load, so first its files are searched for a run that could quote anything."""
    for log in home.root.glob("*-ui.log"):
        log.write_bytes(b"")
    if not any(
        sign in file.read_bytes() for file in home.dagster.glob("history/runs/*-*.db*") for sign in _QUOTING_SIGNS
    ):
        return 0
    from io_pipeline.assets.forgetting import delete_quoting_runs

    return delete_quoting_runs(home, name)
