"""The target `coordination`: which accounts share the same links at nearly the same times."""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.database import Database
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.months import first_second, shift_month
from io_pipeline.pipeline.declaration import BY_MONTH_ACROSS_CAMPAIGNS, WHOLE, Check, Key, Read, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts
from io_pipeline.pipeline.tables.shares import SQL_WORKERS, url_shares
from io_pipeline.pipeline.tables.together import open_posts


def _with_month_before(lake: Lake, key: Key) -> list[str]:
    return [shift_month(key.month, -1), key.month]


def bins_are_in_range(lake: Lake, key: Key, facts: Facts) -> list[str]:
    """Every gap is from 1 to coordination.bins minutes, with a positive count."""
    return [key.month] if facts.get("bad_bins") else []


@table(
    BY_MONTH_ACROSS_CAMPAIGNS,
    "coordination",
    inputs=[Read(posts, months=_with_month_before), Read(url_shares, months=_with_month_before)],
    settings=["coordination.bins", "coordination.exclude_urls"],
    is_view=True,
    workers=SQL_WORKERS,
    checks=[Check(bins_are_in_range)],
)
def co_url_histograms(inputs: Inputs, target: Path) -> Facts:
    """How often each account shared a link 1, 2, ... 100 minutes after each other account did. Such a pair of shares is a co-URL.

    Pairs cross campaigns and month ends, so a month is counted for all campaigns at once. A campaign's partition
    has the pairs in which its account came first.
    """
    from io_pipeline.coordination.co_urls import write_histogram

    settings = inputs.settings.coordination
    since_second = first_second(inputs.month) - 60 * settings.bins
    with open_posts(inputs, inputs.names, [shift_month(inputs.month, -1), inputs.month]) as database:
        shares = database.arrow("features/timed_shares", since_second=since_second, excluded=settings.exclude_urls)
        facts = write_histogram(shares, inputs.names, inputs.month, settings, target)
        database.attach("histogram_cells", [target])
        return facts | database.row("checks/bad_bins", bins=settings.bins)


def attach_histograms(inputs: Inputs, database: Database, campaigns: list[str]) -> None:
    """Define `histogram_cells`, and `coded_histograms` with each account as a number from `account_codes`."""
    database.attach("histogram_cells", inputs.files(co_url_histograms, campaigns))
    database.table("coordination/account_codes")
    database.view("coordination/coded_histograms")


@table(
    WHOLE,
    "coordination",
    inputs=[co_url_histograms],
    settings=["coordination.edge_max_tau", "coordination.edge_min_co_urls"],
    is_view=True,
)
def censored_edges(inputs: Inputs, target: Path) -> Facts:
    """One row per pair of accounts that often share a link soon after each other: by default, 10 times within 15 minutes."""
    settings = inputs.settings.coordination
    with inputs.connect() as database:
        attach_histograms(inputs, database, inputs.names)
        rows = database.write(
            "coordination/censored_edges", target, max_tau=settings.edge_max_tau, min_co_urls=settings.edge_min_co_urls
        )
    return {"rows": rows}


def counts_led_by(cells: Iterable[Cell]) -> dict[str, list[int]]:
    """From the histograms of some months, the co-URLs in each bin that each campaign's accounts led."""
    counts: dict[str, list[int]] = {}
    for cell in cells:
        for name, led in cell.facts.get("led_by", {}).items():
            counts[name] = [sum(both) for both in zip_longest(counts.get(name, []), led["by_tau"], fillvalue=0)]
    return counts
