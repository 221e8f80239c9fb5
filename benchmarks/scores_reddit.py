"""Real Reddit accounts, each fifth held out in turn and scored as an unlabelled campaign."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import binom
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline

import io_pipeline
from benchmarks.real_data import REDDIT, is_present
from benchmarks.scores_real import is_held_out
from benchmarks.timing import lake_of
from io_pipeline.evaluation.metrics import binary_metrics, recall_at
from io_pipeline_tests.inputs import cells_of

_ACCOUNTS = f"""with links as (select post_key, string_agg('at_' || replace(domain, '.', '_'), ' ') as sites from url_shares group by 1)
    select account_id, any_value(campaign) = 'ira' as is_io, string_agg(concat_ws(' ', text, 'sub_' || subreddit, sites), ' ') as document,
    avg((kind = 'comment')::int), avg((isodow(posted_at) > 5)::int), avg(length(text)), avg((sites is not null)::int),
    count(distinct subreddit) / count(*), {", ".join(f"avg((hour(posted_at) = {hour})::int)" for hour in range(24))}
    from posts left join links using (post_key) where account_id is not null group by 1 order by 1"""


def yardstick(train, test):
    """TF-IDF over text, subreddit and domain, averaged with a forest on hours and habits."""
    linear = make_pipeline(
        TfidfVectorizer(sublinear_tf=True, min_df=2), LogisticRegression(C=30, class_weight="balanced")
    )
    forest = RandomForestClassifier(300, random_state=0, n_jobs=-1).fit(train.iloc[:, 3:].to_numpy(), train["is_io"])
    words = linear.fit(train["document"], train["is_io"]).predict_proba(test["document"])[:, 1]
    return (words + forest.predict_proba(test.iloc[:, 3:].to_numpy())[:, 1]) / 2


def main(folder, seed):
    if not is_present():
        return
    whole = lake_of(folder / "whole", REDDIT)
    cells_of(whole, "url_shares")
    accounts, parts = io_pipeline.open_home(whole.home.root).sql(_ACCOUNTS), []
    for fold, (train, test) in enumerate(
        StratifiedKFold(5, shuffle=True, random_state=seed).split(accounts, accounts["is_io"])
    ):
        held_out = accounts.iloc[test]
        (listed := folder / f"{fold}.txt").write_text("\n".join(held_out["account_id"]))
        campaigns = {name: {**fields, "filters": {"exclude_accounts": str(listed)}} for name, fields in REDDIT.items()}
        campaigns["new"] = {
            "role": "unlabelled",
            "paths": [one["paths"] for one in REDDIT.values()],
            "filters": {"keep_accounts": str(listed)},
        }
        [cell] = cells_of(lake_of(folder / str(fold), campaigns), "account_scores")
        scores = cell.read()
        parts.append(
            held_out[["account_id", "is_io"]].assign(yardstick=yardstick(accounts.iloc[train], held_out)).merge(scores)
        )
    results = pd.concat(parts)
    labels, controls = results["is_io"].to_numpy(), results[~results["is_io"]]
    for (part, rows), name in product(
        {"all": results, "held-out half": results[results["account_id"].map(is_held_out)]}.items(),
        ("score", "yardstick"),
    ):
        truth, scores = rows["is_io"].to_numpy(), rows[name].to_numpy()
        metrics = binary_metrics(truth, scores)
        print(
            f"  {part}, {name}: AUC {metrics['auc']:.4f}, average precision {metrics['average_precision']:.4f}, "
            f"recall at 1% {recall_at(truth, scores, 0.01):.4f}"
        )
    low, high = binom.interval(0.95, len(controls), 0.01)
    print(
        f"  flagged: {controls['flagged'].sum()} of {len(controls)} controls (at 1%, expect {low:.0f} to {high:.0f}), ",
        end="",
    )
    print(
        f"{np.sum(results['flagged'] & labels)} of {labels.sum()} IO accounts; {results['withheld'].notna().sum()} withheld"
    )
