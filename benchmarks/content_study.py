"""The whole content study on two months of real tweets, with the default model and with the paper's forest."""

from benchmarks.real_data import TWITTER, is_present
from benchmarks.timing import command, compare, lake_of
from io_pipeline.lake.views import open_views

_QUALITY = "select avg(value) from metrics where is_headline and metric = 'macro_f1'"


def main(folder, seed):
    if not is_present():
        return
    campaigns = {name: {**fields, "filters": {"until": "2016-10-31"}} for name, fields in TWITTER.items()}
    seconds, f1 = {}, {}
    for model in ("stacked", "forest"):
        lake = lake_of(folder / model, campaigns)
        command(lake.home.root, "run", "tables")
        seconds[model], _ = command(lake.home.root, "run", "content", "--set", f"content.models={model}")
        with open_views(lake) as database:
            [(f1[model],)] = database.connection.execute(_QUALITY).fetchall()
    label = f"run content (macro-F1 {f1['stacked']:.4f} against {f1['forest']:.4f})"
    compare(label, seconds["stacked"], forest=seconds["forest"])
