"""The leakage audit of some campaigns, kept in the lake."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from io_pipeline.evaluation.leakage import Leak, audit
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.ingest.tables import attach_memberships, cell_fingerprint, refresh_months
from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.database import sql_fingerprint
from io_pipeline.lake.files import fingerprint, source_fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.views import open_posts


def leaks_table(leaks: list[Leak]) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, leaks), columns=["cause", "platform", "detail"], dtype="str")


def find_leaks(lake: Lake, sides: dict[str, list[str]]) -> list[Leak]:
    """`sides` names two sets of campaigns."""
    campaigns = [name for names in sides.values() for name in names]

    def build(target: Path) -> Facts:
        for name in campaigns:
            refresh_months(lake, "account_activity", name, lake.months(name))
        with open_posts(lake, campaigns) as database:
            attach_memberships(lake, database, campaigns)
            return write_frame(
                leaks_table(audit(database.frame("audit/accounts"), database.frame("audit/months"), sides)), target
            )

    inputs = [
        [cell_fingerprint(lake, "url_shares", name, month) for month in lake.months(name)]
        + Manifest(lake, lake.campaign(name)).profiles()
        for name in campaigns
    ]
    cell = lake.cell("audits", sides=fingerprint(sides))
    cell.refresh(fingerprint(inputs, sql_fingerprint("audit/*"), source_fingerprint("evaluation")), build)
    return [Leak(*row) for row in cell.read().to_numpy()]


def audit_classes(lake: Lake, campaigns: list[str]) -> list[Leak]:
    roles = {"the IO campaigns": "io", "the controls": "control"}
    return find_leaks(
        lake, {side: [name for name in campaigns if lake.campaigns[name].role == role] for side, role in roles.items()}
    )
