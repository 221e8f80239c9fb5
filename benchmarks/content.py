"""One month of real tweets: the content features, and the stacked model against the paper's forest."""

import numpy as np

from benchmarks.real_data import TWITTER, is_present
from benchmarks.timing import compare, lake_of, timed
from io_pipeline.evaluation.metrics import binary_metrics
from io_pipeline.pipeline.tables.content import plan_of, window_rows
from io_pipeline.studies.content.features import GROUPS, FeatureBuilder
from io_pipeline.studies.content.models import MODELS
from io_pipeline.studies.content.rows import Rows
from io_pipeline.studies.content.tasks import Splitter
from io_pipeline_tests.inputs import cells_of, inputs_of


def main(folder, seed):
    if not is_present():
        return
    lake = lake_of(folder / "home", TWITTER, "content.tasks=2", "content.variations=")
    settings = lake.settings.content
    cells_of(lake, "account_activity")
    stored, _ = timed(lambda: cells_of(lake, "post_features"))
    posts = sum(
        lake.cell("posts", campaign=name, month=month).facts["rows"] for name in TWITTER for month in lake.months(name)
    )

    inputs = inputs_of(lake, "content_months", "2016-12")
    table = window_rows(inputs)
    frame = table.select(["campaign", "platform", "account_id", "posted_at", "post_key"]).to_pandas()
    split, labels = (
        Splitter(frame, seed, settings).split(next(plan_of(inputs).experiments("2016-12"))),
        (frame["campaign"] == "ira").to_numpy(np.int64),
    )
    train, test = Rows(table.take(split.train)), Rows(table.take(split.test))
    fitting, builder = timed(lambda: FeatureBuilder(settings, set(GROUPS[:5]), seed).fit(train, labels[split.train]))
    applying, blocks = timed(lambda: [builder.transform(rows) for rows in (train, test)])
    per_post = stored / posts + (fitting + applying) / (len(train) + len(test))
    print(f"  features: {posts / stored:,.0f} posts a second stored, {1 / per_post:,.0f} with the fitted ones")

    seconds, f1 = {}, {}
    for name, model in MODELS.items():
        seconds[name], scores = timed(
            lambda model=model: model(builder).fit(train, blocks[0], labels[split.train]).scores(test, blocks[1])
        )
        f1[name] = binary_metrics(labels[split.test], scores)["macro_f1"]
    label = (
        f"{len(train):,} rows to train, {len(test):,} to test (macro-F1 {f1['stacked']:.4f} against {f1['forest']:.4f})"
    )
    compare(label, seconds["stacked"], forest=seconds["forest"])
