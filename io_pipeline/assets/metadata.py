"""What an asset's page shows: counts, columns, previews, plots and links."""

import base64
import html
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import dagster as dg

from io_pipeline.lake.cells import Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.tracking.store import run_url

_PREVIEW_LENGTH = 80


def markdown_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> dg.MetadataValue:
    def line(values: Sequence[Any]) -> str:
        texts = (" ".join(str("" if value is None else value).split())[:_PREVIEW_LENGTH] for value in values)
        # As code, a post can be neither a link nor a picture that the browser would fetch.
        return "| " + " | ".join(text and f"`{re.sub('[`|]', '¦', text)}`" for text in texts) + " |"

    return dg.MetadataValue.md("\n".join([line(columns), "|" + " --- |" * len(columns), *map(line, rows)]))


def preview(lake: Lake, file: Path) -> dict[str, Any]:
    with lake.connect() as database:
        database.attach("parts", [file])
        result = database.run("views/preview")
        columns = [dg.TableColumn(name, str(kind)) for name, kind, *_ in result.description]
        return {
            "dagster/column_schema": dg.TableSchema(columns),
            "preview": markdown_table([column.name for column in columns], result.fetchall()),
        }


def bar_chart(counts: list[int], title: str, unit: str) -> dg.MetadataValue:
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


def study_metadata(lake: Lake, facts: Facts) -> dict[str, Any]:
    return {
        "mlflow_run": dg.MetadataValue.url(run_url(lake, facts["experiment"], facts["run_id"])),
        "data": "simulated" if facts["is_simulated"] else "real",
        "results": markdown_table(facts["summary"]["columns"], facts["summary"]["rows"]),
        "notes": " ".join(facts["notes"]),
        "dagster/row_count": facts["rows"],
    }
