"""Typed settings. The defaults are the papers' values wherever a paper gives one."""

import difflib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from io_pipeline.errors import UserError


def _split_commas(value: Any) -> Any:
    """`a,b` and `[a, b]` are both lists, as is a single value."""
    if not isinstance(value, str):
        return value
    items = (item.strip(" '\"") for item in value.strip().removeprefix("[").removesuffix("]").split(","))
    return list(dict.fromkeys(item for item in items if item))


# Values for one run, by section and key.
Overrides = dict[str, dict[str, Any]]
_IS_PATH = {"format": "path"}

Item = TypeVar("Item")
Many = Annotated[list[Item], BeforeValidator(_split_commas)]
Encoding = Literal["node2vec", "eigenmaps", "random_walk", "network"]
GraphModel = Literal["lr", "rf", "mlp", "gcn", "mp_gcn_s", "mp_gcn"]


def setting(default: Any, description: str, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


def path_setting(default: Any, description: str) -> Any:
    return setting(default, description, json_schema_extra=_IS_PATH)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class LakeSettings(Section):
    memory_limit: str = setting(
        "2GB", "DuckDB's memory; beyond it, queries spill to disk.", pattern=r"(?i)^\d+(\.\d+)? ?[MGT]i?B$"
    )


class IngestSettings(Section):
    max_rejected_share: float = setting(
        0.05, "A file fails when its rejected rows pass both this share and max_rejected_rows.", ge=0, le=1
    )
    max_rejected_rows: int = setting(10, "Rejected rows that any file may have.", ge=0)


class LinkSettings(Section):
    expand: bool = setting(False, "Ask shorteners where their links lead. This uses the network.")
    expansions_file: str = path_setting("", "Your own table of short and expanded links.")
    shorteners: Many[str] = setting([], "Shortener hosts beside the built-in ones.")
    timeout_seconds: float = setting(10, "Time allowed for each request.", gt=0)
    max_redirects: int = setting(10, "Redirects followed for each link.", ge=1)
    requests_per_second: float = setting(2, "Requests sent to any one host.", gt=0)
    allow_private_addresses: bool = setting(False, "Let expansion reach private and loopback addresses.")


class CoordinationSettings(Section):
    bins: int = setting(100, "One-minute interarrival bins in a histogram.", ge=1, le=1440)
    edge_max_tau: int = setting(15, "T: the last bin that counts towards an edge.", ge=1)
    edge_min_co_urls: int = setting(10, "n: co-URLs in bins 1 to T that make an edge.", ge=1)
    max_pairs: int = setting(2_000_000_000, "Pairs of shares in a month beyond which a run refuses.", ge=1)
    exclude_urls: Many[str] = setting([], "Canonical URLs, as in url_shares, that make no pairs.")

    @model_validator(mode="after")
    def _edge_window_fits(self) -> "CoordinationSettings":
        if self.edge_max_tau > self.bins:
            raise ValueError(f"edge_max_tau ({self.edge_max_tau}) cannot exceed bins ({self.bins})")
        return self


class InclusionSettings(Section):
    min_active_months: int = setting(3, "Calendar months in which an account posted.", ge=0)
    min_posts: int = setting(300, "Posts, reposts included.", ge=0)
    min_url_shares: int = setting(200, "URL shares.", ge=0)
    min_domains: int = setting(5, "Distinct known domains.", ge=0)
    min_co_urls: int = setting(10, "Co-URLs in all bins, with all neighbours together.", ge=0)
    min_neighbours: int = setting(2, "Accounts with which it has a co-URL.", ge=0)


class EncodingSettings(Section):
    node2vec_dimensions: int = setting(128, "Size of a node2vec vector.", ge=1)
    node2vec_walks: int = setting(10, "Walks from each account.", ge=1)
    node2vec_walk_length: int = setting(80, "Steps in a walk.", ge=1)
    node2vec_window: int = setting(10, "Skip-gram context, in steps either way.", ge=1)
    node2vec_p: float = setting(1, "Return parameter.", gt=0)
    node2vec_q: float = setting(1, "In-out parameter.", gt=0)
    node2vec_seed: int = setting(0, "Seed of the walks and of skip-gram.", ge=0, lt=2**31)
    eigenmap_dimensions: int = setting(50, "Laplacian eigenvectors.", ge=1)
    random_walk_steps: int = setting(50, "Steps of the random-walk encoding.", ge=1)


class GraphSettings(Section):
    campaigns: Many[str] = setting([], "Campaigns of the study. Empty: all labelled ones.")
    models: Many[GraphModel] = setting(
        ["lr", "rf", "mlp", "gcn", "mp_gcn_s", "mp_gcn"], "Models to train.", min_length=1
    )
    encodings: Many[Encoding] = setting(
        ["node2vec", "eigenmaps", "random_walk", "network"], "Encodings given to the models."
    )
    modes: Many[Literal["joint", "inductive"]] = setting(
        ["joint", "inductive"],
        "joint: the paper's one graph. inductive: training never sees the test accounts.",
        min_length=1,
    )
    seeds: Many[Annotated[int, Field(ge=0, lt=2**31)]] = setting(
        [0, 1, 2], "One split and one fit for each.", min_length=1
    )
    gamma_max: float = setting(
        0.54, "Domains with a higher IO to control frequency ratio are censored.", ge=0, allow_inf_nan=True
    )
    k_top: int = setting(2500, "Uncensored domains with a feature of their own.", ge=0)
    validation_share: float = setting(0.2, "Of the earliest release, and of the controls.", gt=0, lt=0.5)
    test_share: float = setting(0.2, "Of the controls, and of an operation's only release.", gt=0, lt=0.5)
    min_accounts: int = setting(10, "Included accounts that an operation, and the controls, need.", ge=3)
    hidden_units: int = setting(64, "Units in each hidden layer.", ge=1)
    hidden_layers: int = setting(2, "Hidden layers.", ge=1)
    dropout: float = setting(0.5, "Dropout on hidden units.", ge=0, lt=1)
    message_units: int = setting(16, "Hidden units of MP-GCN's message function.", ge=1)
    message_dropout: float = setting(0.2, "Dropout on messages.", ge=0, lt=1)
    learning_rate: float = setting(1e-4, "Adam's learning rate.", gt=0)
    max_epochs: int = setting(5000, "Cap on epochs. Each is one step on all training accounts.", ge=1)
    patience: int = setting(100, "Epochs without a lower validation loss that end training.", ge=1)
    min_improvement: float = setting(1e-3, "The fall in validation loss that counts as lower.", ge=0)
    ig_steps: int = setting(256, "Points on the path of integrated gradients.", ge=2)
    device: Literal["auto", "cpu", "cuda"] = setting("auto", "auto: a GPU when torch finds one.")


class SweepSettings(Section):
    gamma_max: Many[Annotated[float, Field(ge=0, allow_inf_nan=True)]] = setting(
        [0, 0.11, 0.25, 0.43, 0.54, 0.67, 1, 1.5, 2.33, 4, 9], "Values of graph.gamma_max to try."
    )
    k_top: Many[Annotated[int, Field(ge=0)]] = setting(
        [0, 100, 250, 500, 1000, 1500, 2000, 2500], "Values of graph.k_top to try."
    )
    model: GraphModel = setting("mlp", "The model that is swept.")


class TrackingSettings(Section):
    ui_url: str = setting("http://127.0.0.1:5000", "Where links to MLflow runs point.")
    log_models: bool = setting(True, "Store fitted models in MLflow.")


class Settings(Section):
    lake: LakeSettings
    ingest: IngestSettings
    links: LinkSettings
    coordination: CoordinationSettings
    inclusion: InclusionSettings
    encodings: EncodingSettings
    graph: GraphSettings
    sweeps: SweepSettings
    tracking: TrackingSettings


def sections() -> dict[str, Any]:
    return {name: field.annotation for name, field in Settings.model_fields.items()}


def _check_name(section: str, key: str) -> None:
    known = [f"{name}.{field}" for name, model in sections().items() for field in model.model_fields]
    name = f"{section}.{key}"
    if name not in known:
        close = [other for other in known if other.endswith(f".{key}")]
        close = close or difflib.get_close_matches(name, known, n=1)
        cure = f"Did you mean {close[0]}?" if close else f"The sections are {', '.join(sections())}."
        raise UserError(f"Unknown setting {name}. {cure}")


def parse_overrides(assignments: Iterable[str]) -> Overrides:
    """From `SECTION.KEY=VALUE` texts. Paths start at the working folder, as those in settings.yaml do at the home."""
    overrides: Overrides = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        section, dot, key = name.strip().partition(".")
        if not (equals and dot):
            raise UserError(f"Cannot read the setting {assignment!r}. Write it as SECTION.KEY=VALUE.")
        _check_name(section, key)
        value: Any = text.strip()
        field = sections()[section].model_fields[key]
        if value and field.json_schema_extra == _IS_PATH:
            value = _absolute(value) if field.annotation is str else [*map(_absolute, _split_commas(value))]
        overrides.setdefault(section, {})[key] = value
    return overrides


def _absolute(entry: str) -> str:
    """An entry is a path, or `label=path`."""
    label, equals, path = entry.partition("=")
    if not equals or "/" in label or Path(entry).exists():
        label, equals, path = "", "", entry
    return f"{label}{equals}{Path(path).expanduser().absolute()}"


def describe_overrides(overrides: Overrides) -> list[str]:
    return [
        f"{section}.{key}={','.join(map(str, value)) if isinstance(value, list) else value}"
        for section, values in overrides.items()
        for key, value in values.items()
    ]


def parse_settings(saved: dict[str, Any], overrides: Overrides | None = None) -> Settings:
    """Defaults, then the saved values, then the overrides."""
    entries = []
    for section, values in [*saved.items(), *(overrides or {}).items()]:
        if values and not isinstance(values, dict):
            raise UserError(f"In settings.yaml, {section} must hold indented `key: value` lines.")
        entries += [(section, key, value) for key, value in (values or {}).items()]
    merged: dict[str, dict[str, Any]] = {section: {} for section in sections()}
    for section, key, value in entries:
        _check_name(section, key)
        merged[section][key] = value
    try:
        return Settings.model_validate(merged)
    except ValidationError as error:
        raise UserError(f"Bad setting {describe_invalid(error)}") from None


def describe_invalid(error: ValidationError) -> str:
    first = error.errors()[0]
    where = ".".join(part for part in first["loc"] if isinstance(part, str))
    given = f" (got {first['input']!r})" if isinstance(first["input"], str) else ""
    return f"{where}: {first['msg'].removeprefix('Value error, ')}{given}.".removeprefix(": ")


def settings_template() -> str:
    """A settings file with every default commented out, so that only a user's choices are pinned."""
    lines = ["# Remove the # before a setting to change it. --set SECTION.KEY=VALUE changes it for one run."]
    for name, model in sections().items():
        lines += ["", f"{name}:"]
        for key, field in model.model_fields.items():
            lines.append(f"  # {key}: {json.dumps(field.default)}  # {field.description}")
    return "\n".join(lines) + "\n"
