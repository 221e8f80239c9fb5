"""The content study. Each month's results are stored apart, so a month can be built or rebuilt by itself."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.errors import CannotRun
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.months import months_between, shift_month
from io_pipeline.pipeline.declaration import BY_MONTH, WHOLE, Key, Read, study, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.labels import audit_classes, both_classes, with_audit
from io_pipeline.pipeline.tables.post_features import SITE_CATEGORIES, post_features, read_post_rows
from io_pipeline.pipeline.tables.together import attach_memberships, months_of, open_posts, together
from io_pipeline.settings import ContentSettings, setting_names

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from io_pipeline.evaluation.results import Findings
    from io_pipeline.studies.content.tasks import Plan
    from io_pipeline.tracking.runs import Recorder

_campaigns = both_classes("content.campaigns")


def _io_months(lake: Lake) -> list[str]:
    operations = [name for name in _campaigns(lake) if lake.campaigns[name].role == "io"]
    return sorted({month for name in operations for month in lake.months(name)})


def _window(settings: ContentSettings, month: str) -> list[str]:
    """The months that a month's models train and test on."""
    return months_between(shift_month(month, -3 if "three_months" in settings.variations else -1), month)


@table(
    WHOLE,
    "content",
    inputs=together(),
    settings=["content.campaigns"],
    campaigns=_campaigns,
    uses_labels=True,
    has_content_digest=True,
)
def shared_accounts(inputs: Inputs, target: Path) -> Facts:
    """One row per account that several of the content study's campaigns hold, with the one that it counts for."""
    if not set(months_of(inputs, inputs.with_role("io"))) & set(months_of(inputs, inputs.with_role("control"))):
        raise CannotRun("no month has both IO and control posts. Add controls from the same period.")
    with inputs.connect() as database:
        attach_memberships(inputs, database, inputs.names)
        rows = database.write("content/shared_accounts", target)
        platforms = dict(database.run("content/platforms").fetchall())
        database.attach("parts", [target])
        content = fingerprint(database.row("staging/parts_digest"), platforms)
    return {"rows": rows, "platforms": platforms, "content": content}


def plan_of(inputs: Inputs) -> "Plan":
    from io_pipeline.studies.content.tasks import Plan

    plan = Plan(
        list(inputs.campaigns.values()), inputs.cell(shared_accounts).facts["platforms"], inputs.settings.content
    )
    if not plan.has_experiments():
        raise CannotRun(" ".join(plan.unsupported()) or "its IO campaigns have no posts.")
    return plan


def window_rows(inputs: Inputs) -> "pa.Table":
    """Consecutive months train on mostly the same rows, so those of the last window stay loaded."""
    import pyarrow as pa

    settings = inputs.settings.content
    window = _window(settings, inputs.month)
    for month in inputs.loaded.keys() - set(window):
        del inputs.loaded[month]
    for month in set(window) - inputs.loaded.keys():
        kinds: list[str] = list(settings.reddit_kinds)
        shared = inputs.files(shared_accounts)
        inputs.loaded[month] = read_post_rows(inputs, inputs.names, month, kinds, settings.languages, shared)
    return pa.concat_tables([inputs.loaded[month] for month in window], promote_options="permissive")


@table(
    BY_MONTH,
    "content",
    inputs=[
        shared_accounts,
        SITE_CATEGORIES,
        *together(post_features, months=lambda lake, key: _window(lake.settings.content, key.month)),
    ],
    settings=setting_names("content", without=["events_file", "min_test_posts"]),
    campaigns=_campaigns,
    months=_io_months,
    uses_labels=True,
)
def content_months(inputs: Inputs, target: Path) -> Facts:
    """One row per classifier of single posts that is tested on a month, or per test that the month's posts do not allow."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    from io_pipeline.studies.content.tasks import MAIN_VARIANT
    from io_pipeline.studies.content.trials import month_records

    plan = plan_of(inputs)
    records = month_records(window_rows(inputs), inputs.month, plan, inputs.settings.content)
    pq.write_table(pa.table({"record": pa.array(map(json.dumps, records), pa.string())}), target)
    columns = ["task", "model", "train_on", "test_on"]
    results = [
        [*map(record.get, columns), record.get("skipped") or f"{record['metrics']['macro_f1']:.3f}"]
        for record in records
        if record["variant"] == MAIN_VARIANT
    ]
    shown = {"results": {"columns": [*columns, "macro-F1, or why it was skipped"], "rows": results}}
    return {"rows": len(records), "shown": shown}


def _events_file(lake: Lake, key: Key) -> Path | None:
    return lake.named_file("content.events_file")


@study(
    "content",
    inputs=[
        shared_accounts,
        Read(content_months, months=lambda lake, key: _io_months(lake), is_lazy=True),
        *together(),
    ],
    settings=["content"],
    campaigns=_campaigns,
    outside=_events_file,
)
def content_study(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """How well single posts give an operation away, month by month, and which of their features do."""
    from io_pipeline.lookups.events import read_events
    from io_pipeline.studies.content.retweets import retweet_networks
    from io_pipeline.studies.content.summary import content_findings, trials_of

    plan = plan_of(inputs)
    # Before the months are fitted, so that a faulty file is named at once.
    with inputs.connect() as database:
        events = read_events(database, inputs.outside) if inputs.outside else None
    records = [json.loads(text) for cell in inputs.cells(content_months) for text in cell.read()["record"]]
    if all("skipped" in record for record in records):
        reasons = "; ".join(sorted({record["skipped"] for record in records}))
        raise CannotRun(f"every month has {reasons}. IO and control campaigns must cover the same months.")
    recorder.record(trials_of(records))
    findings = content_findings(records, events, inputs.settings.content)
    findings.notes += plan.unsupported()
    if len(retweets := _retweets(inputs)):
        findings.tables["retweet_network"], findings.figures["figure_3_retweet_network"] = retweet_networks(retweets)
    return with_audit(findings, audit_classes(inputs, inputs.names))


def _retweets(inputs: Inputs) -> "pd.DataFrame":
    with open_posts(inputs, inputs.names) as database:
        attach_memberships(inputs, database, inputs.names)
        rows = database.frame("content/retweets", io_campaigns=inputs.with_role("io"))
    operations = {name: campaign.operation_name for name, campaign in inputs.campaigns.items()}
    return rows.assign(operation=rows["campaign"].map(operations))
