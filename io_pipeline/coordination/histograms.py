"""Co-URL histograms, one file a month.

Pairs cross campaigns, and a new campaign can take a post from an old one, so a month is always counted for
all campaigns at once. Its fingerprint covers every cell that could hold either share of one of its pairs.
"""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from io_pipeline.ingest.tables import cell_fingerprint, refresh_cell
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.database import sql_fingerprint
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.months import shift_month
from io_pipeline.parallel import ordered_map
from io_pipeline.progress import track

TABLE = "co_url_histograms"


def _input_cells(lake: Lake, campaigns: Iterable[str], month: str) -> list[tuple[str, str]]:
    """In order of precedence, since that order settles whose a repeated post is."""
    chosen = set(campaigns)
    return [
        (campaign, held)
        for held in (shift_month(month, -1), month)
        for campaign in lake.campaigns
        if campaign in chosen and lake.cell("posts", campaign=campaign, month=held).path.exists()
    ]


def month_fingerprint(lake: Lake, campaigns: Iterable[str], month: str) -> str:
    cells = _input_cells(lake, campaigns, month)
    return fingerprint(
        [(*cell, cell_fingerprint(lake, "url_shares", *cell)) for cell in cells],
        lake.settings.coordination.bins,
        lake.settings.coordination.exclude_urls,
        sql_fingerprint("views/repeated_posts", "views/url_shares", "features/timed_shares"),
    )


def covered_months(lake: Lake, campaigns: Iterable[str]) -> list[str]:
    return sorted({month for campaign in campaigns for month in lake.months(campaign)})


def stale_histogram_months(lake: Lake) -> list[str]:
    """Months to count again, and counted months that no campaign covers any longer."""
    covered = covered_months(lake, lake.campaigns)
    stale = {
        month
        for month in covered
        if not lake.cell(TABLE, month=month).is_current(month_fingerprint(lake, lake.campaigns, month))
    }
    return sorted(stale | set(lake.keys(TABLE, "month")) - set(covered))


def uncounted_months(lake: Lake, campaign: str) -> list[str]:
    """The months whose histogram does not have this campaign's shares as they are now."""
    return [
        month
        for month in lake.months(campaign)
        if lake.cell(TABLE, month=month).facts.get("counted", {}).get(campaign)
        != month_fingerprint(lake, [campaign], month)
    ]


def counts_led_by(lake: Lake, campaign: str) -> list[int]:
    """The co-URLs in each bin that the campaign's accounts led, over all months."""
    months = (lake.cell(TABLE, month=month).facts.get("led_by", {}) for month in lake.keys(TABLE, "month"))
    by_month = [led_by[campaign]["by_tau"] for led_by in months if campaign in led_by]
    return [sum(counts) for counts in zip_longest([0] * lake.settings.coordination.bins, *by_month, fillvalue=0)]


def _refresh(lake: Lake, cell: Cell, campaigns: list[str], month: str) -> Facts:
    def build(target: Path) -> Facts:
        from io_pipeline.coordination.co_urls import write_histogram

        # Its own month first, as another thread may be at the one before.
        for campaign, held in reversed(_input_cells(lake, campaigns, month)):
            refresh_cell(lake, "url_shares", campaign, held)
        counted = {name: month_fingerprint(lake, [name], month) for name, _ in _input_cells(lake, campaigns, month)}
        return {**write_histogram(lake, campaigns, month, target), "counted": counted}

    return cell.refresh(month_fingerprint(lake, campaigns, month), build)


def refresh_histograms(lake: Lake, months: Iterable[str] | None = None) -> None:
    """Bring these months, by default all, up to date for all campaigns."""
    covered = covered_months(lake, lake.campaigns)
    for month in set(lake.keys(TABLE, "month")) - set(covered):
        lake.cell(TABLE, month=month).delete()
    chosen = covered if months is None else sorted(set(months) & set(covered))

    def refresh(month: str) -> Facts:
        return _refresh(lake, lake.cell(TABLE, month=month), list(lake.campaigns), month)

    list(track(ordered_map(refresh, chosen, 2), "co-URLs", total=len(chosen), unit=" months"))


def histogram_files(lake: Lake, campaigns: list[str]) -> list[Path]:
    """Current histograms as if these campaigns were the only ones.

    A month that no other campaign touches is the shared file. Any other is counted apart, so that a
    campaign outside a study cannot change it.
    """

    def file_of(month: str) -> Path:
        is_shared = month_fingerprint(lake, campaigns, month) == month_fingerprint(lake, lake.campaigns, month)
        scope = {} if is_shared else {"scope": fingerprint(sorted(campaigns))}
        cell = lake.cell(TABLE if is_shared else "scoped_histograms", **scope, month=month)
        _refresh(lake, cell, campaigns, month)
        return cell.path

    months = covered_months(lake, campaigns)
    return list(track(ordered_map(file_of, months, 2), "co-URLs", total=len(months), unit=" months"))
