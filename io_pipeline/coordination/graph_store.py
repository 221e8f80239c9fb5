"""Graphs in the lake, each under the fingerprint of its campaigns and settings, so that several live side by side."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.coordination.edges import attach_pairs, edges_fingerprint
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.ingest.tables import CELL_TABLES, attach_additive, attach_memberships, refresh_months
from io_pipeline.lake.campaigns import by_first_exposure
from io_pipeline.lake.cells import Cell, Facts, write_frame
from io_pipeline.lake.database import Database, sql_fingerprint
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.settings import InclusionSettings

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.coordination.account_graph import AccountGraph

_PARTS = ("edge_histograms", "account_domains", "campaign_histograms")


class StoredGraph:
    def __init__(self, lake: Lake, campaigns: list[str], inclusion: InclusionSettings) -> None:
        self.lake, self.inclusion = lake, inclusion
        self.campaigns = by_first_exposure(map(lake.campaign, campaigns))
        self.key = fingerprint(sorted(campaigns), inclusion.model_dump(), lake.settings.coordination.model_dump())
        # This cell holds every candidate account. It is written last, so it vouches for the parts inside it.
        self.cell = lake.cell("graphs", graph=self.key)

    def inputs(self) -> str:
        lake = self.lake
        return fingerprint(
            edges_fingerprint(lake, self.campaigns),
            [
                (name, lake.campaigns[name].role, Manifest(lake, lake.campaigns[name]).profiles())
                for name in self.campaigns
            ],
            sql_fingerprint("graph/*", "features/memberships", "features/domain_counts", "features/account_activity"),
        )

    def _part(self, name: str) -> Cell:
        return Cell(self.lake.home, self.cell.folder / name)

    def refresh(self) -> Facts:
        for name in self.campaigns:
            for table in CELL_TABLES:
                refresh_months(self.lake, table, name, self.lake.months(name))
        return self.cell.refresh(self.inputs(), self._build)

    def _build(self, target: Path) -> Facts:
        from io_pipeline.coordination.inclusion import first_failed_rule

        lake = self.lake
        self.cell.invalidate()
        with lake.connect() as database:
            attach_pairs(lake, database, self.campaigns)
            attach_additive(lake, database, self.campaigns, "account_activity", "domain_counts")
            attach_memberships(lake, database, self.campaigns)
            database.table("coordination/pair_totals")
            io_campaigns = [name for name in self.campaigns if lake.campaigns[name].role == "io"]
            accounts = database.frame("graph/candidates", io_campaigns=io_campaigns)
            accounts["removed_by"] = first_failed_rule(accounts, self.inclusion)
            included = accounts[accounts["removed_by"] == ""]
            database.register("included", included.assign(node=range(len(included))))
            for name in _PARTS:
                self._part(name).rebuild(partial(_write_part, database, name))
        return {
            **write_frame(accounts.drop(columns="code"), target),
            "included": len(included),
            "campaigns": self.campaigns,
        }

    def candidates(self) -> "pd.DataFrame":
        """Every account, with the rule that removed it, if one did."""
        return self.cell.read()

    def campaign_histograms(self) -> "pd.DataFrame":
        return self._part("campaign_histograms").read()

    def load(self) -> "AccountGraph":
        from io_pipeline.coordination.account_graph import AccountGraph

        accounts = self.candidates()
        return AccountGraph.from_rows(
            accounts.loc[accounts["removed_by"] == "", ["platform", "account_id", "campaign"]],
            self._part("edge_histograms").read(),
            self._part("account_domains").read(),
            self.lake.settings.coordination.bins,
        )


def _write_part(database: Database, name: str, target: Path) -> Facts:
    return {"rows": database.write(f"graph/{name}", target)}
