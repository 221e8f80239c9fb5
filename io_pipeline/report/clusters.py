"""The data of the report's cluster pages."""

from typing import Any

from io_pipeline.report.briefs import Brief
from io_pipeline.report.calendar import bars, week_of
from io_pipeline.report.listings import LISTINGS, Cell, Link, Person, Quote
from io_pipeline.report.network import layout
from io_pipeline.report.payload import Numbering
from io_pipeline.report.phrases import handle
from io_pipeline.report.summaries import summary

# Rows in a table. Beyond the leading clusters they are fewer, to keep the file small.
ROWS = 10
_FEWER_ROWS = 4
_LEADING_CLUSTERS = 50


def cluster_data(briefs: list[Brief], numbering: Numbering) -> list[dict[str, Any]]:
    return [
        _cluster(brief, numbering, ROWS if place < _LEADING_CLUSTERS else _FEWER_ROWS)
        for place, brief in enumerate(briefs)
    ]


def _cluster(brief: Brief, numbering: Numbering, room: int) -> dict[str, Any]:
    campaign = brief.cluster["campaign"]

    def encoded(cell: Cell) -> Any:
        if isinstance(cell, Person):
            row = numbering.rows.get((campaign, cell.platform, cell.account_id))
            return handle(cell.platform, cell.name) if row is None else {"account": row}
        if isinstance(cell, Quote):
            return {"post": numbering.post(cell.text), "id": cell.post_id}
        return {"url": cell.url} if isinstance(cell, Link) else cell

    dots, lines = layout(brief)
    return {
        "collection": campaign,
        "id": brief.cluster["cluster"],
        "accounts": brief.cluster["accounts"],
        "isOvert": bool(brief.cluster["looks_overt"]),
        "summary": summary(brief),
        "tables": {name: [list(map(encoded, row)) for row in one.rows(brief, room)] for name, one in LISTINGS.items()},
        "bars": {column: bars(brief.by_day(column)) for column in ("posts", "joint_acts", "accounts_created")},
        "hours": week_of(brief, "posts").ravel().tolist(),
        "dots": [[numbering.rows[campaign, *member], x, y] for member, x, y in dots],
        "lines": lines,
    }
