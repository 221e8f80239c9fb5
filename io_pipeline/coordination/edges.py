"""The censored graph of all campaigns, before any account is left out."""

from pathlib import Path

from io_pipeline.coordination.histograms import covered_months, histogram_files, month_fingerprint
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.database import Database, sql_fingerprint
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake


def edges_fingerprint(lake: Lake, campaigns: list[str]) -> str:
    settings = lake.settings.coordination
    return fingerprint(
        [month_fingerprint(lake, campaigns, month) for month in covered_months(lake, campaigns)],
        settings.edge_max_tau,
        settings.edge_min_co_urls,
        sql_fingerprint("coordination/*"),
    )


def are_edges_current(lake: Lake) -> bool:
    return lake.cell("censored_edges").is_current(edges_fingerprint(lake, list(lake.campaigns)))


def attach_pairs(lake: Lake, database: Database, campaigns: list[str]) -> None:
    """Define `account_codes`, `coded_histograms` and `edges` over these campaigns."""
    settings = lake.settings.coordination
    database.attach("histogram_cells", histogram_files(lake, campaigns))
    database.bind(edge_max_tau=settings.edge_max_tau, edge_min_co_urls=settings.edge_min_co_urls)
    database.table("coordination/account_codes")
    database.view("coordination/coded_histograms")
    database.view("coordination/edges")


def refresh_edges(lake: Lake) -> Facts:
    campaigns = list(lake.campaigns)

    def build(target: Path) -> Facts:
        with lake.connect() as database:
            attach_pairs(lake, database, campaigns)
            return {"rows": database.write("coordination/censored_edges", target)}

    return lake.cell("censored_edges").refresh(edges_fingerprint(lake, campaigns), build)
