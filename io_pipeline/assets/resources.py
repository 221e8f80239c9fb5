"""The lake as a resource. Its configuration is the settings, so the launchpad can override any of them."""

import json
from typing import Any

import dagster as dg

from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.settings import sections

LakeResource = dg.ResourceParam[Lake]


def _schema() -> dict[str, Any]:
    def optional(kind: Any, description: str | None = None) -> dg.Field:
        return dg.Field(kind, is_required=False, description=description)

    return {"home": optional(str, "The home folder. Default: $IO_PIPELINE_HOME.")} | {
        section: optional(
            {
                key: optional(dg.Any, f"{field.description} Default: settings.yaml, or {json.dumps(field.default)}.")
                for key, field in model.model_fields.items()
            }
        )
        for section, model in sections().items()
    }


@dg.resource(config_schema=_schema(), description="The home's lake, with settings for this run.")
def lake_resource(context: dg.InitResourceContext) -> Lake:
    overrides = {section: dict(values) for section, values in context.resource_config.items() if section != "home"}
    home = Home.locate(context.resource_config.get("home"))
    home.create()
    return Lake(home, overrides)
