"""What an asset's page shows: counts, columns, plots and links. Never a post or an account, which `remove` could not take back."""

import base64
import html
import re
from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg

from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.settings import describe_overrides
from io_pipeline.tracking.store import run_url

_VALUE_LENGTH = 80


def cell_values(lake: Lake, facts: Facts) -> dict[str, Any]:
    """As plain values, which can be compared with what was shown before."""
    values = dict(facts.get("shown", {}))
    if "built_at" in facts:
        # An event's own time may be later, as what is still up to date is recorded again after a change elsewhere.
        values["built"] = facts["built_at"]
    if facts.get("overrides"):
        values["made with"] = describe_overrides(facts["overrides"])
    if "run_id" in facts:
        values["mlflow_run"] = {"url": run_url(lake, facts["experiment"], facts["run_id"])}
        values["data"] = "simulated" if facts["is_simulated"] else "real"
        values["results"] = facts["summary"]
        values["notes"] = " ".join(facts["notes"])
    return values


def as_metadata(values: dict[str, Any]) -> dict[str, Any]:
    drawers: dict[str, Any] = {"url": dg.MetadataValue.url, "columns": _markdown_table, "counts": _bar_chart}
    return {
        name: drawers[next(iter(value))](**value) if isinstance(value, dict) else value
        for name, value in values.items()
    }


def column_schema(cell: Cell) -> dg.TableSchema:
    import pyarrow.parquet as pq

    with cell.path.open("rb") as file:
        return dg.TableSchema([dg.TableColumn(field.name, str(field.type)) for field in pq.read_schema(file)])


def _markdown_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> dg.MetadataValue:
    def line(values: Sequence[Any]) -> str:
        texts = (" ".join(str("" if value is None else value).split())[:_VALUE_LENGTH] for value in values)
        # As code, a name can be neither a link nor a picture that the browser would fetch.
        return "| " + " | ".join(text and f"`{re.sub('[`|]', '¦', text)}`" for text in texts) + " |"

    return dg.MetadataValue.md("\n".join([line(columns), "|" + " --- |" * len(columns), *map(line, rows)]))


def _bar_chart(counts: list[int], title: str, unit: str) -> dg.MetadataValue:
    """As SVG: matplotlib takes longer to load than a small campaign takes to build."""
    most = max(counts)
    outline = "".join(f"V{-count / max(most, 1):.4f}h1" for count in counts)
    picture = f"""<svg xmlns="http://www.w3.org/2000/svg" width="640" height="300" font-family="sans-serif" font-size="13">
        <rect width="640" height="300" fill="white"/> <text x="100" y="24">{html.escape(title)}</text>
        <path d="M0 0{outline}V0" transform="translate(100 260) scale({520 / len(counts)} 220)" fill="steelblue"/>
        <path d="M100 40V260H620" fill="none" stroke="black"/>
        <g text-anchor="end"><text x="94" y="46">{most:,}</text> <text x="94" y="274">0</text></g>
        <g text-anchor="middle"><text x="360" y="284">{unit}</text> <text x="620" y="276">{len(counts)}</text></g></svg>"""
    return dg.MetadataValue.md(f"![plot](data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()})")
