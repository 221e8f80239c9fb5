"""The review loop on real collections: five marked accounts, a wrong one among them, more verdicts, and the time of a turn."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import io_pipeline
from benchmarks.real_data import is_present
from benchmarks.scores_real import collection_lake, is_held_out, labels_of
from benchmarks.timing import command, timed
from io_pipeline_tests.inputs import cells_of

_DRAWS = 10
_SEEDS = 5
_ROUNDS = 4
_VERDICTS_PER_ROUND = 10


def scores_with(lake, is_io):
    """With these verdicts alone."""
    verdicts = is_io.map({True: "io", False: "organic"}).rename("verdict").rename_axis("account_id")
    verdicts.to_csv(lake.home.verdicts_file)
    [cell] = cells_of(lake, "account_scores")
    return cell.read().set_index("account_id")


def precisions(scores, truth):
    """On the accounts without a verdict. The held-out half's labels settled nothing."""
    rest = truth[scores["verdict"].reindex(truth.index).isna()]
    held_out = rest[rest.index.map(is_held_out)]
    return [average_precision_score(part, scores["score"][part.index]) for part in (rest, held_out)]


def seeds_of(truth, draw, right, wrong=0):
    members = truth[truth].sample(right, random_state=draw)
    return pd.Series(True, members.index.append(truth[~truth].sample(wrong, random_state=draw).index))


def curve(lake, truth, draw, is_suggested):
    """Average precision on the accounts that neither way of choosing marks, after each round."""
    verdicts = seeds_of(truth, draw, 1)
    rounds = [scores_with(lake, verdicts)]
    for _ in range(_ROUNDS):
        scores = rounds[-1]
        unmarked = scores.index[scores["verdict"].isna()].sort_values()
        drawn = pd.Series(unmarked).sample(_VERDICTS_PER_ROUND, random_state=draw)
        verdicts = pd.concat([verdicts, truth[scores.index[scores["suggested"].notna()] if is_suggested else drawn]])
        rounds.append(scores_with(lake, verdicts))
    return rounds, verdicts.index


def curves(lake, truth):
    rows = []
    for draw in range(_DRAWS):
        ways = {"suggested": curve(lake, truth, draw, True), "random": curve(lake, truth, draw, False)}
        rest = truth[~truth.index.isin([account for _, marked in ways.values() for account in marked])]
        for way, (rounds, _) in ways.items():
            for number, scores in enumerate(rounds):
                leading = scores.index[: truth.sum()]
                precision = average_precision_score(rest, scores["score"][rest.index])
                rows.append([way, 1 + number * _VERDICTS_PER_ROUND, precision, truth[leading].mean()])
    table = pd.DataFrame(
        rows, columns=["way", "verdicts", "average precision", f"precision of the leading {truth.sum()}"]
    )
    print(table.groupby(["way", "verdicts"]).mean().unstack(0).round(3).to_string())


def main(folder, seed, only=()):
    if not is_present():
        return
    for name in only or ("reddit", "stocks"):
        lake = collection_lake(folder / name, name)
        first, _ = command(lake.home.root, "run", "scores")
        home = io_pipeline.open_home(lake.home.root)
        truth = labels_of(folder, name, pd.Index(home.view("account_scores")["account_id"])).sort_index()
        home.mark(truth.index[truth][:_SEEDS], "io")
        again, _ = command(lake.home.root, "run", "scores")
        print(
            f"  {name}: run scores takes {first:.3g} s at first, and {again:.3g} s ({again / first:.0%}) after a verdict"
        )
        for label, right, wrong in (
            ("no verdict", 0, 0),
            ("one", 1, 0),
            ("five", _SEEDS, 0),
            ("one of five wrong", _SEEDS - 1, 1),
        ):
            verdicts = [seeds_of(truth, seed + draw, right, wrong) for draw in range(_DRAWS)]
            draws = [timed(partial(scores_with, lake, one)) for one in verdicts]
            rest, held_out = np.mean([precisions(scores, truth) for _, scores in draws], axis=0)
            seconds = np.median([seconds for seconds, _ in draws])
            print(
                f"    {label}: average precision {rest:.3f}, on the held-out half {held_out:.3f}; scoring alone takes {seconds:.2g} s"
            )
        if name == "reddit":
            curves(lake, truth)
