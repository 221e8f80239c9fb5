"""Typed settings. The defaults are the papers' values wherever a paper gives one."""

import difflib
import json
import re
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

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
Seeds = Many[Annotated[int, Field(ge=0, lt=2**31)]]
Encoding = Literal["node2vec", "eigenmaps", "random_walk", "network"]
SharedKind = Literal[
    "link", "repost", "reply", "hashtag_sequence", "fast_repost", "reposted_author", "reply_target", "mention",
    "hashtag", "subreddit", "domain", "amplified_account", "text", "profile_text", "name_pattern", "client",
    "creation", "working_hours", "activity",
]  # fmt: skip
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
    drop_missing_files: bool = setting(False, "Delete the rows of dump files that are no longer there.")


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
    seeds: Seeds = setting([0, 1, 2], "One split and one fit for each.", min_length=1)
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


class ContentSettings(Section):
    campaigns: Many[str] = setting([], "Campaigns of the study. Empty: all labelled ones.")
    models: Many[Literal["stacked", "forest"]] = setting(
        ["stacked"], "stacked: boosting on a linear text model. forest: the paper's.", min_length=1
    )
    tasks: Many[Annotated[Literal["1", "2", "3", "4", "5"], BeforeValidator(str)]] = setting(
        ["1", "2", "3", "4", "5"], "Tasks to run.", min_length=1
    )
    variations: Many[Literal["weekly", "three_months", "each_control", "ladder"]] = setting(
        ["weekly", "three_months", "each_control", "ladder"], "Variations to run beside the monthly tasks."
    )
    seeds: Seeds = setting([0], "One split of the accounts for each.", min_length=1)
    reddit_kinds: Many[Literal["submission", "comment"]] = setting(
        ["submission"], "Reddit posts to study.", min_length=1
    )
    languages: Many[str] = setting([], "Codes of the languages to keep, such as en. Empty: all.")
    controls_per_io_post: float = setting(2, "In a training set.", gt=0)
    min_train_posts: int = setting(10, "IO rows to train on, below which a month is skipped.", ge=3)
    min_test_posts: int = setting(
        0, "IO test posts for a month to count in a mean. 0: in task 3 only, 1,000 or on Reddit 500.", ge=0
    )
    top_terms: int = setting(25, "Length of each class's lists of words, hashtags and domains.", ge=1)
    topics: int = setting(20, "Topics fitted on each training set.", ge=0)
    hashtag_network: bool = setting(False, "Give the main models the hashtag-network features.")
    trees: int = setting(1000, "Trees of the paper's forest.", ge=1)
    domain_lists: Many[str] = path_setting([], "Your lists of domains, as PATH or CATEGORY=PATH.")
    events_file: str = path_setting("", "Political events for the regression: date, and optionally significance.")


class AccountsSettings(Section):
    campaigns: Many[str] = setting([], "Campaigns of the study. Empty: all labelled ones.")
    models: Many[Literal["knn", "decision_tree", "linear_svm", "random_forest"]] = setting(
        ["knn", "decision_tree", "linear_svm", "random_forest"], "Models of Table V.", min_length=1
    )
    seeds: Seeds = setting([0], "One sample of accounts for each.", min_length=1)
    sample_size: int = setting(500, "Accounts of each class in a balanced sample, at most.", ge=10)
    folds: int = setting(10, "Folds of cross-validation.", ge=2, le=10)
    trees: int = setting(100, "Trees of the forest.", ge=1)
    ablations: bool = setting(True, "Run each feature group alone, and the unbalanced case.")
    unbalanced_io_accounts: int = setting(33, "IO accounts in the unbalanced case.", ge=2)
    false_positive_rate: float = setting(0.01, "The rate at which recall_at_fixed_fpr is read.", gt=0, lt=1)
    apply_to: Many[str] = setting([], "Unlabelled campaigns to apply the forest to.")
    client: str = setting("", "Apply it only to accounts that used this client, spaces included.")


class TextSettings(Section):
    campaigns: Many[str] = setting([], "Campaigns of the study. Empty: all labelled ones.")
    encoder: str = setting(
        "google-bert/bert-base-uncased", "A Hugging Face encoder, or a folder with one.", min_length=1
    )
    entity_model: str = setting(
        "dslim/bert-base-NER", "A Hugging Face or spaCy model, or a folder with one.", min_length=1
    )
    max_tokens: int = setting(128, "Tokens of a sentence that the encoder reads.", ge=4)
    reddit_kinds: Many[Literal["submission", "comment"]] = setting(["comment"], "Reddit posts to study.", min_length=1)
    sentences_per_class: int = setting(6000, "Sentences sampled from each class, at most.", ge=10)
    split: Literal["author", "sentence"] = setting("author", "What folds keep apart. sentence: as in the paper.")
    folds: int = setting(10, "Folds of cross-validation.", ge=2)
    repeats: int = setting(10, "Repeats of cross-validation.", ge=1)
    seed: int = setting(0, "Seed of the samples and folds.", ge=0, lt=2**31)
    inverse_penalty: float = setting(0.1, "C of the layer on frozen vectors.", gt=0)
    fine_tune: bool = setting(False, "Train the encoder too, anew in every fold.")
    epochs: int = setting(3, "Epochs of fine-tuning.", ge=1)
    batch_size: int = setting(64, "Sentences in a step of fine-tuning.", ge=1)
    learning_rate: float = setting(2e-5, "Peak rate of fine-tuning.", gt=0)
    device: Literal["auto", "cpu", "cuda"] = setting("auto", "auto: a GPU when torch finds one.")
    frequent_entities: int = setting(10, "Entities in Table 1.", ge=1)
    groups: Many[str] = path_setting(
        [], "Known-authentic writers to audit: files of sentences, NAME=FILE, or a folder."
    )
    group_campaigns: Many[str] = setting([], "Control campaigns to audit as groups. They leave the controls.")
    reference_groups: Many[str] = setting(
        [], "Groups to compare with, pooled. Empty: all but the second-language ones."
    )
    second_language_groups: Many[str] = setting([], "Groups that also lend negatives to training.")
    audit_sentences: int = setting(
        500, "Sentences audited from each group, and half as many with a frequent entity.", ge=2
    )
    mitigation_sentences: int = setting(1000, "Negatives from each second-language group, at most.", ge=1)
    max_rate_ratio: float = setting(
        1.25, "A group's false-positive rate over the reference's at which the check warns.", gt=0
    )


class ScoresSettings(Section):
    campaigns: Many[str] = setting([], "Labelled campaigns to learn from. Empty: all.")
    use_labels: bool = setting(True, "If false, rank by coordination alone.")
    model: str = path_setting("", "A saved scorer to use in place of labelled campaigns: its folder or MLflow URI.")
    false_positive_rate: float = setting(
        0.01, "With labels: the share of controls that a flag's threshold lets through.", gt=0, lt=1
    )
    false_discovery_rate: float = setting(0.01, "Without labels: the share of flags that may be chance.", gt=0, lt=1)
    kinds: Many[SharedKind] = setting(
        list(get_args(SharedKind)), "The traces in use: what accounts can have in common.", min_length=1
    )
    fast_repost_seconds: int = setting(60, "A repost this soon after its original is fast.", ge=0)
    min_hashtags: int = setting(3, "Hashtags that make a sequence.", ge=1)
    use_tainted: bool = setting(False, "Also use the features that the leakage audit finds tainted.")
    posts_per_account: int = setting(100, "Posts sampled from each account for its terms.", ge=1)
    graph_model: GraphModel = setting("gcn", "The graph signal's model.")
    graph_encodings: Many[Encoding] = setting(
        ["random_walk", "network"],
        "Its encodings. node2vec and eigenmaps hold for one graph, and are passed over.",
    )
    seed: int = setting(0, "Seed of the folds and models.", ge=0, lt=2**31)


class TrackingSettings(Section):
    ui_url: str = setting("http://127.0.0.1:5000", "Where links to MLflow runs point.")
    server: str = setting("", "An MLflow tracking server to log to. Empty: the home's own store.")
    log_models: bool = setting(True, "Store fitted models in MLflow.")


class ClusterSettings(Section):
    scheduler: str = setting("", "The address of a Dask scheduler. Empty: this machine.")


class Settings(Section):
    lake: LakeSettings
    ingest: IngestSettings
    links: LinkSettings
    coordination: CoordinationSettings
    inclusion: InclusionSettings
    encodings: EncodingSettings
    graph: GraphSettings
    sweeps: SweepSettings
    content: ContentSettings
    accounts: AccountsSettings
    text: TextSettings
    scores: ScoresSettings
    tracking: TrackingSettings
    cluster: ClusterSettings


def sections() -> dict[str, Any]:
    return {name: field.annotation for name, field in Settings.model_fields.items()}


def setting_names(*names: str, without: Iterable[str] = ()) -> list[str]:
    """As SECTION.KEY. A section's name stands for all its settings but the keys in `without`."""
    known = [f"{section}.{key}" for section, model in sections().items() for key in model.model_fields]
    named = [name for name in known if name in names or name.partition(".")[0] in names]
    return [name for name in named if name.partition(".")[2] not in without]


def only(settings: Settings, names: Iterable[str]) -> Settings:
    """A copy in which any setting but the named ones is an AttributeError."""
    kept = set(names)
    copies = {name: section.model_copy() for name, section in settings}
    for name, section in copies.items():
        for key in [key for key, _ in section if f"{name}.{key}" not in kept]:
            del vars(section)[key]
    return settings.model_copy(update=copies)


def _check_name(section: str, key: str) -> None:
    known = setting_names(*sections())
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
        # A stray space is what tells one client from another.
        value: Any = text if key == "client" else text.strip()
        field = sections()[section].model_fields[key]
        if value and field.json_schema_extra == _IS_PATH:
            value = _absolute(value) if field.annotation is str else [*map(_absolute, _split_commas(value))]
        overrides.setdefault(section, {})[key] = value
    return overrides


def split_label(entry: str) -> tuple[str, str]:
    """From `label=path`, or a path alone, whose label is empty."""
    label, _, path = entry.partition("=")
    return (label.strip(), path.strip()) if path and "/" not in label else ("", entry)


def is_uri(entry: str) -> bool:
    """Such as runs:/ID/model. One letter before the colon is a drive."""
    return bool(re.match(r"[A-Za-z][\w+-]+:/", entry))


def _absolute(entry: str) -> str:
    if is_uri(entry):
        return entry
    label, path = split_label(entry)
    return f"{label}={Path(path).expanduser().absolute()}".removeprefix("=")


def describe_overrides(overrides: Overrides) -> str:
    """As they would be typed."""
    return " ".join(
        "--set " + shlex.quote(f"{section}.{key}={','.join(map(str, value)) if isinstance(value, list) else value}")
        for section, values in overrides.items()
        for key, value in values.items()
    )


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
