"""What an asset's page shows: counts, columns, previews, plots and links."""

import base64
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


def picture(png: bytes) -> dg.MetadataValue:
    return dg.MetadataValue.md(f"![plot](data:image/png;base64,{base64.b64encode(png).decode()})")


def study_metadata(lake: Lake, facts: Facts) -> dict[str, Any]:
    return {
        "mlflow_run": dg.MetadataValue.url(run_url(lake, facts["experiment"], facts["run_id"])),
        "data": "simulated" if facts["is_simulated"] else "real",
        "results": markdown_table(facts["summary"]["columns"], facts["summary"]["rows"]),
        "notes": " ".join(facts["notes"]),
        "dagster/row_count": facts["rows"],
    }
