"""What `run` and `status` print."""

from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from io_pipeline.errors import printable
from io_pipeline.ingest.manifest import COUNTS, Manifest, describe_missing
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.settings import describe_overrides
from io_pipeline.tracking.store import run_url

SIMULATED_NOTICE = "These data are simulated. Their figures are no evidence about real operations."


def print_table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Numbers to the right, and text as it is: a campaign named 1e3 is no number."""
    sides = ["right" if isinstance(value, int) else "left" for value in rows[0]] if rows else None
    texts = [[f"{value:,}" if isinstance(value, int) else value for value in row] for row in rows]
    print(tabulate(texts, columns, disable_numparse=True, colalign=sides))


def total(lake: Lake, table: str, campaign: str, fact: str) -> int:
    return sum(lake.cell(table, campaign=campaign, month=month).facts.get(fact, 0) for month in lake.months(campaign))


def print_campaigns(lake: Lake, names: list[str]) -> None:
    totals = {name: Manifest(lake, name).totals() for name in names}
    print_table(
        ["campaign", *(count.replace("_", "-") for count in COUNTS), "URL shares"],
        [[name, *totals[name].values(), total(lake, "url_shares", name, "rows")] for name in names],
    )
    shares = [cell for name in names for cell in lake.cells("url_shares", "month=*", campaign=name)]
    for made_with in sorted({_made_with(cell.facts) for cell in shares} - {""}):
        print(f"URL shares{made_with}")
    print_caveats(lake, names)


def print_caveats(lake: Lake, names: list[str]) -> None:
    manifests = [Manifest(lake, name) for name in names]
    for manifest in manifests:
        if manifest.absent:
            print(printable(describe_missing(manifest)))
    if rejected := sum(manifest.totals()["rejected"] for manifest in manifests):
        print(f'{rejected:,} row(s) were rejected: io-pipeline sql "select * from rejected_rows"')
    if authorless := sum(total(lake, "posts", name, "authorless") for name in names):
        print(f"{authorless:,} post(s) by [deleted] belong to no account, pair or model.")
    if untimed := sum(total(lake, "posts", name, "untimed") for name in names):
        print(f"{untimed:,} post(s) have a date but no time of day, so they are in no pair.")
    if cut := sum(total(lake, "posts", name, "cut") for name in names):
        print(f"{cut:,} post(s) are longer than any platform allows. Only their first 50,000 characters count.")
    if any(lake.campaigns[name].simulated for name in names):
        print(SIMULATED_NOTICE)


def _made_with(facts: Facts) -> str:
    return printable(f", made with {describe_overrides(facts['overrides'])}") if facts.get("overrides") else ""


def print_coordination(lake: Lake) -> None:
    co_urls = sum(cell.facts.get("co_urls", 0) for cell in lake.cells("co_url_histograms", "month=*"))
    edges = lake.cell("censored_edges").facts
    print(f"\ncoordination: {co_urls:,} co-URLs, {edges.get('rows', 0):,} edges{_made_with(edges)}")


def print_study(lake: Lake, target: str, facts: Facts) -> None:
    print(f"\n{target}" + (" (simulated data)" if facts["is_simulated"] else "") + _made_with(facts))
    print_table(facts["summary"]["columns"], facts["summary"]["rows"])
    for note in facts["notes"]:
        print(printable(note))
    print(f"In MLflow (io-pipeline ui): {run_url(lake, facts['experiment'], facts['run_id'])}")
