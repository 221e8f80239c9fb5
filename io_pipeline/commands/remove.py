"""`io-pipeline remove`. The dump files and MLflow's record of past runs stay."""

from io_pipeline.lake.campaigns import edit_registry
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.workflows.campaigns import delete_cells, has_cells


def main(name: str) -> None:
    home = Home.locate()
    if not has_cells(lake := Lake(home), name):
        lake.campaign(name)
    edit_registry(home, remove=[name])
    delete_cells(Lake(home), name)
    print(f"Removed {name}. Its dump files are untouched.")
