"""The content study. Each month's results are stored apart, so a month can be built or rebuilt by itself."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.ingest.tables import attach_memberships, refresh_months
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.months import shift_month
from io_pipeline.lake.views import open_posts
from io_pipeline.progress import track
from io_pipeline.workflows.study import Recorder, Study

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from io_pipeline.evaluation.results import Findings


class ContentStudy(Study):
    target = name = "content"
    sections = ("content",)
    packages = ("studies/content",)

    def months(self) -> list[str]:
        """Those in which an IO campaign posted."""
        return sorted({month for name in self.with_role("io") for month in self.lake.months(name)})

    def _features_fingerprint(self, months: list[str] | None = None) -> str:
        return self.tables_fingerprint("post_features", "content/*", months=months)

    @property
    def _events_file(self) -> Path | None:
        name = self.lake.settings.content.events_file
        path = self.lake.home.root / Path(name).expanduser() if name else None
        if path and not path.is_file():
            raise UserError(f"content.events_file names {path}, which is not a file.")
        return path

    def data_fingerprint(self) -> str:
        return fingerprint(self._features_fingerprint(), self._events_file and self._events_file.read_bytes().hex())

    def prepare(self) -> None:
        from io_pipeline.studies.content.tasks import Plan

        super().prepare()
        lake = self.lake
        if not any(set(lake.months(name)) & set(self.months()) for name in self.with_role("control")):
            raise CannotRun("no month has both IO and control posts. Add controls from the same period.")
        for name in self.campaigns:
            refresh_months(lake, "account_activity", name, lake.months(name))
        with lake.connect() as database:
            attach_memberships(lake, database, self.campaigns)
            self._shared_accounts, platforms = database.run("content/campaign_facts").fetchall()[0]
        self.plan: Plan = Plan(
            [lake.campaigns[name] for name in self.campaigns], platforms or {}, lake.settings.content
        )
        if not any(self.plan.experiments("2020-01")):
            raise CannotRun(" ".join(self.plan.unsupported()) or "its IO campaigns have no posts.")

    @cached_property
    def _loaded(self) -> dict[str, "pa.Table"]:
        return {}

    def rows(self, months: list[str]) -> "pa.Table":
        """Consecutive months train on mostly the same rows, so the last ones are kept."""
        import pyarrow as pa

        from io_pipeline.workflows.post_rows import read_post_rows

        settings, loaded = self.lake.settings.content, self._loaded
        for month in loaded.keys() - set(months):
            del loaded[month]
        for month in set(months) - loaded.keys():
            loaded[month] = read_post_rows(
                self.lake, self.campaigns, month, list(settings.reddit_kinds), settings.languages
            )
        return pa.concat_tables([loaded[month] for month in months], promote_options="permissive")

    def refresh_month(self, month: str) -> Cell:
        """After `prepare`. The cell has one JSON record for each fit, or for each experiment that was skipped."""
        settings = self.lake.settings.content
        window = [
            shift_month(month, -back) for back in range(3 if "three_months" in settings.variations else 1, -1, -1)
        ]
        chosen = fingerprint(
            settings.model_dump(exclude={"events_file", "min_test_posts", "campaigns"}), self.campaigns
        )

        def build(target: Path) -> Facts:
            import pyarrow as pa
            import pyarrow.parquet as pq

            from io_pipeline.studies.content.trials import month_records

            records = month_records(self.rows(window), month, self.plan, settings)
            pq.write_table(pa.table({"record": pa.array(map(json.dumps, records), pa.string())}), target)
            return {"rows": len(records), "skipped": sum("skipped" in record for record in records)}

        cell = self.lake.cell("content_months", settings=chosen, month=month)
        inputs = [
            self._features_fingerprint(window),
            self._shared_accounts,
            self.plan.platforms,
            self.setup_fingerprint(),
        ]
        cell.refresh(fingerprint(*inputs), build)
        return cell

    def records(self, month: str) -> list[dict[str, Any]]:
        return [json.loads(text) for text in self.refresh_month(month).read()["record"]]

    def conduct(self, run: Recorder) -> "Findings":
        from io_pipeline.lookups.events import read_events
        from io_pipeline.studies.content.retweets import retweet_networks
        from io_pipeline.studies.content.summary import content_findings, trials_of

        events = read_events(self.lake, self._events_file) if self._events_file else None
        records = [
            record for month in track(self.months(), "content", unit=" months") for record in self.records(month)
        ]
        if all("skipped" in record for record in records):
            reasons = "; ".join(sorted({record["skipped"] for record in records}))
            raise CannotRun(f"every month has {reasons}. IO and control campaigns must cover the same months.")
        run.record(trials_of(records))
        findings = content_findings(records, events, self.lake.settings.content)
        findings.notes += self.plan.unsupported()
        if len(retweets := self._retweets()):
            findings.tables["retweet_network"], findings.figures["figure_3_retweet_network"] = retweet_networks(
                retweets
            )
        return findings

    def _retweets(self) -> "pd.DataFrame":
        with open_posts(self.lake, self.campaigns) as database:
            attach_memberships(self.lake, database, self.campaigns)
            rows = database.frame("content/retweets", io_campaigns=self.with_role("io"))
        return rows.assign(operation=[self.lake.campaigns[name].operation_name for name in rows["campaign"]])
