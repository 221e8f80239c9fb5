"""All that is known of a cluster, read from the cluster views. The report and `explain --cluster` both tell it."""

from dataclasses import dataclass
from typing import Any

from io_pipeline.lake.database import Database
from io_pipeline.lake.views import CLUSTER_VIEWS

Row = dict[str, Any]
# Its platform and id.
Member = tuple[str, str]
# More dots than this cannot be told apart in a network.
LEADING_MEMBERS = 60


@dataclass(frozen=True)
class Brief:
    # Its row of sql/report/clusters.sql.
    cluster: Row
    # Its rows of each of the cluster views.
    views: dict[str, list[Row]]
    # What its accounts are called, by campaign, platform and id.
    names: dict[tuple[str, str, str], str]

    def name_of(self, platform: str, account_id: str) -> str:
        return self.names[self.cluster["campaign"], platform, account_id]

    def content(self, kind: str) -> list[Row]:
        return _by_rank([row for row in self.views["cluster_content"] if row["kind"] == kind])

    def targets(self, relation: str) -> list[Row]:
        return _by_rank([row for row in self.views["cluster_targets"] if row["relation"] == relation])

    def pairs(self) -> dict[tuple[Member, Member], int]:
        """The posts that two members have in common, the most first. Each pair is there once."""
        counts: dict[tuple[Member, Member], int] = {}
        for row in sorted(self.views["cluster_links"], key=lambda row: -row["things_in_common"]):
            first, second = sorted(
                [(row["platform"], row["account_id"]), (row["other_platform"], row["other_account_id"])]
            )
            counts.setdefault((first, second), row["things_in_common"])
        return counts

    def by_day(self, column: str) -> list[tuple[Any, int]]:
        """The days on which a count of `cluster_days` is not 0, in order."""
        return sorted((row["day"], row[column]) for row in self.views["cluster_days"] if row[column])


def _by_rank(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row["rank"])


def read_briefs(database: Database, campaign: str | None = None, cluster: int | None = None) -> list[Brief]:
    """In the order of review."""
    names = {row[:3]: row[3] for row in database.run("report/names").fetchall()}
    briefs = {
        (row["campaign"], row["cluster"]): Brief(row, {view: [] for view in CLUSTER_VIEWS}, names)
        for row in database.rows("report/clusters", campaign=campaign, cluster=cluster, limit=LEADING_MEMBERS)
    }
    for view in CLUSTER_VIEWS:
        for row in database.rows("report/cluster_rows", view=view, campaign=campaign, cluster=cluster):
            briefs[row["campaign"], row["cluster"]].views[view].append(row)
    return list(briefs.values())
