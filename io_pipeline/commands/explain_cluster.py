"""`io-pipeline explain --cluster`: a cluster's brief as text."""

from io_pipeline.commands.summary import print_table
from io_pipeline.errors import UserError, printable
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_views
from io_pipeline.pipeline.tables.scores_study import CAUTION, NOT_ATTRIBUTION
from io_pipeline.report.briefs import Brief, read_briefs
from io_pipeline.report.calendar import bars, week_of
from io_pipeline.report.clusters import ROWS
from io_pipeline.report.listings import LISTINGS, Cell, Link, Listing, Person, Quote
from io_pipeline.report.payload import POST_LENGTH
from io_pipeline.report.phrases import excerpt, handle
from io_pipeline.report.summaries import summary

_TIMELINES = {"posts": "Posts", "joint_acts": "Joint acts", "accounts_created": "Accounts made"}
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def print_clusters(lake: Lake, cluster: int, campaign: str | None) -> None:
    """Each collection numbers its own clusters, so there may be several."""
    with open_views(lake) as database:
        briefs = read_briefs(database, campaign and lake.campaign(campaign).name, cluster)
    if not briefs:
        raise UserError(f'There is no cluster {cluster}. To list them: io-pipeline sql "select * from clusters"')
    for brief in briefs:
        name = brief.cluster["campaign"]
        print(f"Cluster {cluster} of {name}" + (" (simulated)" if lake.campaigns[name].simulated else ""))
        for sentence in summary(brief):
            print(printable(f"  - {sentence}"))
        for listing in LISTINGS.values():
            _print_listing(brief, listing)
        _print_times(brief)
        print()
    print(CAUTION, NOT_ATTRIBUTION)


def _as_text(cell: Cell) -> str:
    if isinstance(cell, Person):
        return handle(cell.platform, cell.name)
    if isinstance(cell, Quote):
        return excerpt(cell.text, POST_LENGTH) + (f" [{cell.post_id}]" if cell.post_id else "")
    if isinstance(cell, Link):
        return cell.url
    return f"{cell:,}" if isinstance(cell, int) else cell


def _print_listing(brief: Brief, listing: Listing) -> None:
    """Not in columns, which a long post would push off the screen."""
    if rows := listing.rows(brief, ROWS):
        print(f"\n{listing.title}. {listing.caption}")
    for row in rows:
        cells = [f"{column}: {_as_text(cell)}" for column, cell in zip(listing.columns, row, strict=True)]
        print(printable(f"  - {' | '.join(cells)}"))


def _print_times(brief: Brief) -> None:
    for column, title in _TIMELINES.items():
        if timeline := bars(brief.by_day(column)):
            strays = [f"({timeline[side]:,} {side})" for side in ("earlier", "later") if timeline[side]]
            print(f"\n{title} by {timeline['unit']}, from {timeline['first']}:", *timeline["counts"], *strays)
    week = week_of(brief, "posts")
    if week.any():
        print("\nPosts by hour (UTC) and weekday")
        print_table(["hour", *_WEEKDAYS], [[hour, *counts] for hour, counts in enumerate(week.T.tolist())])
