"""Conducts a study, and publishes it: to MLflow first, and then as rows of `metrics`."""

from pathlib import Path

from io_pipeline.evaluation.results import metrics_frame
from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.files import fingerprint
from io_pipeline.pipeline.declaration import Key, Study
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.versions import Versions
from io_pipeline.settings import describe_overrides
from io_pipeline.tracking.runs import Provenance, Recorder


def publish(versions: Versions, study: Study, key: Key, inputs: Inputs, target: Path, dagster_run_id: str) -> Facts:
    provenance = _provenance(versions, study, key, dagster_run_id)
    with Recorder(versions.lake, study.experiment, study.target, provenance) as recorder:
        findings = study.build(inputs, recorder)
        rows = recorder.rows + [{**row, "run_id": recorder.run_id} for row in findings.rows]
        metrics = metrics_frame([{**row, "study": study.experiment} for row in rows])
        recorder.log_findings(findings, metrics)
    summary = findings.summary.astype(object).where(findings.summary.notna(), "")
    return {
        **findings.facts,
        **write_frame(metrics, target),
        "run_id": recorder.run_id,
        "experiment": recorder.experiment,
        "summary": {"columns": list(summary.columns), "rows": summary.map(str).to_numpy().tolist()},
        "notes": findings.notes,
        "is_simulated": provenance.is_simulated,
    }


def _provenance(versions: Versions, study: Study, key: Key, dagster_run_id: str) -> Provenance:
    lake = versions.lake
    parameters = {name: lake.setting(name) for name in study.all_settings}
    own = [lake.campaigns[name] for name in key.campaigns]
    if labelled := [campaign for campaign in own if campaign.role != "unlabelled"]:
        parameters[f"{study.experiment}.campaigns"] = [campaign.name for campaign in labelled]
    campaigns = versions.campaigns_read(study, key)
    ingested = [table for table in study.lineage if table.written_by]
    data = fingerprint([versions.versions_of(table, versions.keys(table, campaigns)) for table in ingested])
    is_simulated = any(campaign.simulated for campaign in labelled) or all(campaign.simulated for campaign in own)
    overrides = describe_overrides(lake.overrides_of(study.all_settings))
    return Provenance(parameters, data, dagster_run_id, is_simulated, overrides)
