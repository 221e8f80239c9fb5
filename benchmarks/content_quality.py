"""Tasks 1 to 3 on real Reddit submissions: mean macro-F1 over the months with 100 or more IO test posts."""

import json

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from benchmarks.real_data import REDDIT, is_present
from benchmarks.timing import lake_of
from io_pipeline.pipeline.tables.content import plan_of, window_rows
from io_pipeline.studies.content.summary import results_table
from io_pipeline.studies.content.tasks import Splitter
from io_pipeline_tests.inputs import cells_of, inputs_of


def yardstick(lake, results):
    """TF-IDF over title, subreddit and domain with logistic regression, on the same splits."""
    for task, month in results[["task", "month"]].drop_duplicates().to_numpy():
        inputs = inputs_of(lake, "content_months", month)
        posts = window_rows(inputs).to_pandas()
        domains = posts["domain"].fillna("").str.replace(".", "_")
        texts = posts["text"] + " sub_" + posts["subreddit"].fillna("") + " at_" + domains
        labels = (posts["campaign"] == "ira").to_numpy()
        experiment = next(one for one in plan_of(inputs).experiments(month) if one.task == task)
        split = Splitter(posts, 0, lake.settings.content).split(experiment)
        model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000))
        called = model.fit(texts.iloc[split.train], labels[split.train]).predict(texts.iloc[split.test])
        yield {
            "task": task,
            "month": month,
            "model": "TF-IDF",
            "macro_f1": f1_score(labels[split.test], called, average="macro"),
        }


def main(folder, seed):
    if not is_present():
        return
    lake = lake_of(
        folder / "home", REDDIT, "content.models=stacked,forest", "content.variations=", "content.min_test_posts=100"
    )
    records = [json.loads(text) for cell in cells_of(lake, "content_months") for text in cell.read()["record"]]
    results = results_table(records, lake.settings.content).query("is_in_mean")
    results = pd.concat([results, pd.DataFrame(yardstick(lake, results))], ignore_index=True)
    by_year = pd.concat([results.assign(year=results["month"].str[:4]), results.assign(year="all")])
    table = by_year.pivot_table("macro_f1", ["task", "year"], "model")
    print(np.round(table, 4).assign(months=by_year.groupby(["task", "year"])["month"].nunique()).to_string())
