"""`io-pipeline demo`: simulated dumps through the real readers, with settings light enough for a laptop."""

from contextlib import redirect_stdout
from io import StringIO
from textwrap import fill

from io_pipeline.commands import run
from io_pipeline.commands.summary import SIMULATED_NOTICE
from io_pipeline.errors import UserError
from io_pipeline.ingest.paths import SIMULATED_MARKER, stored_path
from io_pipeline.lake.campaigns import edit_registry
from io_pipeline.lake.home import HOME_VARIABLE, Home
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_views
from io_pipeline.report.briefs import read_briefs
from io_pipeline.report.exports import write_exports
from io_pipeline.report.overview import what_was_found
from io_pipeline.report.page import write_report
from io_pipeline.settings import parse_overrides
from io_pipeline.simulate.dumps import write_dumps
from io_pipeline.simulate.world import STANDARD, Simulation

LIGHT_PRESET = (
    "inclusion.min_posts=60",
    "inclusion.min_url_shares=30",
    "encodings.node2vec_walks=5",
    "graph.models=mlp,gcn",
    "graph.modes=joint",
    "graph.seeds=0",
    "graph.learning_rate=0.003",
    "graph.max_epochs=300",
    "graph.patience=40",
    "content.variations=",
    "content.min_test_posts=100",
    "accounts.folds=3",
    "accounts.trees=30",
    "accounts.ablations=false",
    "tracking.log_models=false",
)
_NEXT_STEPS = f"""
Next:
  io-pipeline explain --cluster 1    what a cluster did
  io-pipeline ui                     the assets in Dagster, and the runs in MLflow
  {HOME_VARIABLE}=my-home io-pipeline add NAME PATH --role unlabelled    your own dumps
"""


def main(assignments: list[str]) -> None:
    home = Home.locate()
    lake = Lake(home, parse_overrides(assignments))
    if real := [name for name, campaign in lake.campaigns.items() if not campaign.simulated]:
        raise UserError(
            f"{home.root} holds real campaigns ({', '.join(real)}). Give the demo a home of its own: "
            f"{HOME_VARIABLE}=demo-home io-pipeline demo"
        )
    print(f"{SIMULATED_NOTICE}\nHome: {home.root}\nPreset `light`: {' '.join(LIGHT_PRESET)}\n", flush=True)
    folder, names = home.root / "simulated", {population.campaign for population in STANDARD}
    if not ((folder / SIMULATED_MARKER).exists() and names <= lake.campaigns.keys()):
        campaigns = [
            campaign.model_copy(update={"paths": [stored_path(path, home) for path in campaign.paths]})
            for campaign in write_dumps(Simulation(), folder)
        ]
        edit_registry(home, add=campaigns, remove=names)
    # Progress goes to standard error, and the report has the tables that `run` prints.
    with redirect_stdout(StringIO()):
        run.main([], [], [*LIGHT_PRESET, *assignments])
    lake = Lake(home)
    _print_findings(lake)
    write_exports(lake)
    print(f"{SIMULATED_NOTICE}\n{_NEXT_STEPS}\nThe report:\n{write_report(lake)}")


def _print_findings(lake: Lake) -> None:
    with open_views(lake) as database:
        scores = database.frame("report/scores")
        briefs = read_briefs(database)
    print()
    for name, own in scores.groupby("campaign"):
        print(fill(f"{name}: {what_was_found(own, briefs)}", 100))
    print("The report has the evidence, and the studies' results on the labelled campaigns.")
