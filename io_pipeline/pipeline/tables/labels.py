"""Which labelled campaigns a study uses, and the audit of how they were collected."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.lake.campaigns import by_first_exposure
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.together import attach_memberships, open_posts, together

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.evaluation.leakage import Leak
    from io_pipeline.evaluation.results import Findings


def labelled_campaigns(lake: Lake, setting: str) -> list[str]:
    """Those that the setting names, or else all labelled ones. Simulated ones never join real ones."""
    named = lake.setting(setting)
    for name in named:
        if name not in lake.campaigns:
            raise UserError(f"{setting} names {name}, which is no campaign (registered: {', '.join(lake.campaigns)}).")
        if lake.campaigns[name].role == "unlabelled":
            raise UserError(f"{setting} names {name}, which is unlabelled. A study needs labels.")
    if named:
        return [name for name in lake.campaigns if name in named]
    labelled = [campaign for campaign in lake.campaigns.values() if campaign.role != "unlabelled"]
    real = [campaign for campaign in labelled if not campaign.simulated]
    return [campaign.name for campaign in real or labelled]


def both_classes(setting: str) -> Callable[[Lake], list[str]]:
    """A study's campaigns, which must include IO and controls."""

    def campaigns(lake: Lake) -> list[str]:
        names = labelled_campaigns(lake, setting)
        for role in ("io", "control"):
            if not any(lake.campaigns[name].role == role for name in names):
                cure = (
                    f"Name one in {setting}"
                    if lake.setting(setting)
                    else f"Add one: io-pipeline add NAME PATH --role {role}"
                )
                raise CannotRun(f"it has no {role} campaign. {cure}")
        return names

    return campaigns


def audit_rows(inputs: Inputs, campaigns: list[str]) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """The counts that say how each account was collected, and the posts by month."""

    def count(target: Path) -> Facts:
        with open_posts(inputs, campaigns) as database:
            attach_memberships(inputs, database, campaigns)
            database.write("audit/months", target.with_stem("months"))
            return {"rows": database.write("audit/accounts", target)}

    data = [inputs.version(read.table, campaigns) for read in together()]
    order = by_first_exposure(inputs.campaigns[name] for name in campaigns)
    memo = inputs.memo(["audit", data, order], count, campaigns)
    return memo.read(), memo.read("months")


def audit_classes(inputs: Inputs, campaigns: list[str]) -> list["Leak"]:
    from io_pipeline.evaluation.leakage import audit

    io = inputs.with_role("io", campaigns)
    controls = inputs.with_role("control", campaigns)
    return audit(*audit_rows(inputs, [*io, *controls]), {"the IO campaigns": io, "the controls": controls})


def with_audit(findings: "Findings", leaks: list["Leak"]) -> "Findings":
    import pandas as pd

    columns = ["cause", "platform", "detail"]
    findings.tables["leakage_audit"] = pd.DataFrame(map(asdict, leaks), columns=columns, dtype="str")
    findings.facts["leaks"] = [str(leak) for leak in leaks]
    findings.notes[:0] = findings.facts["leaks"]
    return findings
