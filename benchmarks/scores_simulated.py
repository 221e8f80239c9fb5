"""Ranking a simulated collection whose operation is in no labelled campaign, on three seeds."""

from dataclasses import replace

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.luceri import best_auc, rankings
from benchmarks.timing import lake_of
from io_pipeline.simulate.dumps import read_truth, write_dumps
from io_pipeline.simulate.world import STANDARD, Population, Simulation
from io_pipeline_tests.inputs import cells_of

# A larger collection than the demo's, so that an AUC rests on a hundred operators.
PEOPLE = tuple(
    replace(one, share=0.6) if one.role == "unlabelled" else one for one in STANDARD if one.platform == "twitter"
)
STRANGERS = (Population("sim-collection", "unlabelled", 1, {"ordinary": 0.5, "political": 0.5}),)


def scored(folder, simulation):
    lake = lake_of(folder / "home", write_dumps(simulation, folder / "dumps"), "tracking.log_models=false")
    [cell] = cells_of(lake, "account_scores")
    return lake, cell.read().merge(read_truth(folder / "dumps"))


def main(folder, first_seed):
    rows = {}
    for seed in range(first_seed, first_seed + 3):
        lake, scores = scored(folder / str(seed), Simulation(seed, populations=PEOPLE))
        aucs = {name: roc_auc_score(scores["is_io"], scores[name]) for name in scores if name.endswith("score")}
        _, strangers = scored(folder / f"strangers-{seed}", Simulation(seed, 1500, populations=STRANGERS))
        rows[seed] = aucs | {
            "Luceri et al.": best_auc(rankings(lake, "sim-collection"), scores.set_index("account_id")["is_io"]),
            "others flagged, with labels": scores.loc[~scores["is_io"], "flagged"].mean(),
            "strangers flagged, without": strangers["flagged"].mean(),
        }
    table = pd.DataFrame(rows)
    print(table.assign(mean=table.mean(axis=1)).round(4).to_string())
