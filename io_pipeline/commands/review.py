"""What `run scores` says for the review loop. It names accounts and terms, so it is kept out of MLflow and Dagster."""

from io_pipeline.errors import printable
from io_pipeline.lake.account_lists import ACCOUNT
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.verdicts import read_verdicts
from io_pipeline.pipeline.catalog import STUDIES
from io_pipeline.pipeline.tables.together import collections
from io_pipeline.pipeline.versions import study_cell
from io_pipeline.tracking.store import model_folder

_ACCOUNTS_SHOWN = 5


def print_review(lake: Lake) -> None:
    study = study_cell(lake, STUDIES["scores"]).facts
    lines = []
    for name in collections(lake):
        lines += _collection_lines(lake, name)
        if run_id := study["models"].get(name):
            folder = model_folder(lake, "scores", run_id)
            lines.append(f"{name}: its model is runs:/{run_id}/model" + (f", in {folder}" if folder else ""))
    for line in [*lines, *_unused_verdicts(lake)]:
        print(printable(line))


def _collection_lines(lake: Lake, name: str) -> list[str]:
    ranked = lake.cell("ranked_accounts", campaign=name).facts
    lines = list(ranked["review"])
    if (changes := lake.cell("account_scores", campaign=name).facts["changes"]) is not None:
        counts = ", ".join(f"{count:,} {change}" for change, count in changes.items())
        lines.append(
            f"{name}: since the last scoring of other data, "
            + (f"{counts}. See score_changes." if counts else "no flag or cluster has changed.")
        )
    if ranked["suggested"]:
        lines.append(
            f"{name}: a verdict (io-pipeline mark) would teach most on {' '.join(ranked['suggested'][:_ACCOUNTS_SHOWN])}"
        )
    return lines


def _unused_verdicts(lake: Lake) -> list[str]:
    used = {
        number for name in collections(lake) for number in lake.cell("verdicts", campaign=name).facts["rows_of_file"]
    }
    unused = [row[ACCOUNT] for number, row in enumerate(read_verdicts(lake.home)) if number not in used]
    return (
        [f"{len(unused):,} verdict(s) name no account of a collection, such as {unused[0]}. They are kept."]
        if unused
        else []
    )
